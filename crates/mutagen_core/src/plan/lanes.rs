//! Which order each job has, and when it may start.

use std::collections::HashMap;

use super::order::{Isolation, Order};

#[derive(Default)]
pub struct Lanes {
    /// Given to a job, but waiting for others to finish.
    held: HashMap<usize, Order>,
    running: HashMap<usize, Order>,
}

impl Lanes {
    pub fn holds_order_for(&self, job: usize) -> bool {
        self.held.contains_key(&job)
    }

    pub fn hold(&mut self, job: usize, order: Order) {
        self.held.insert(job, order);
    }

    /// The job's order, if nothing that it must not meet is running.
    pub fn start(&mut self, job: usize) -> Option<&Order> {
        let isolation = self.held.get(&job)?.isolation;
        let strictest = |orders: &HashMap<usize, Order>| orders.values().map(|order| order.isolation).max();
        let blocked = match (isolation, strictest(&self.running)) {
            (Isolation::Alone, running) => running.is_some(),
            (_, Some(Isolation::Alone)) | (Isolation::FromSuspects, Some(Isolation::FromSuspects)) => true,
            // Otherwise an order that must run alone would wait for ever.
            _ => strictest(&self.held) == Some(Isolation::Alone),
        };
        if blocked {
            return None;
        }
        let order = self.held.remove(&job)?;
        Some(self.running.entry(job).or_insert(order))
    }

    pub fn finish(&mut self, job: usize) -> Option<Order> {
        self.running.remove(&job)
    }
}
