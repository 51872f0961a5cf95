# frozen_string_literal: true

module Mutagen
  # `mutagen watch`. A round is an ordinary run with the cache, whose boots are forked from one that is kept half done.
  module Watching
    { Board: "board", Folders: "folders", KeptBoot: "kept_boot", Round: "round", Saves: "saves", Session: "session" }
      .each { |name, file| autoload name, File.join(__dir__, "watching", file) }
  end
end
