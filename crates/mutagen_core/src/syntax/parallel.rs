//! Threads for work on many files.

use rayon::prelude::*;

/// Room for any recursive walk over a tree of `MAX_DEPTH` levels. Only the pages in use take memory.
const WALK_STACK_BYTES: usize = 64 << 20;

/// Maps `items` in order, on threads whose stacks can walk any tree that parses. The threads end with the call,
/// because rayon's global pool hangs after a fork.
pub fn in_parallel<Items, Output>(items: Items, work: impl Fn(Items::Item) -> Output + Sync) -> Vec<Output>
where
    Items: IntoIterator<Item: Send>,
    Output: Send,
{
    let items: Vec<_> = items.into_iter().collect();
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    rayon::ThreadPoolBuilder::new()
        .num_threads(items.len().clamp(1, cores))
        .stack_size(WALK_STACK_BYTES)
        .build_scoped(|thread| thread.run(), |pool| pool.install(|| items.into_par_iter().map(&work).collect()))
        .expect("the system refused to start a thread")
}
