//! The Ruby face of `mutagen_core`: coarse calls and no logic.
