//! Survivors that face a long list of tests together.
//!
//! Each has already passed, by itself, the tests that have to do with it, or shares none of those with another member.
//! So one can mask another only in a test that neither is known to bear on. A pool kills nothing: after a failure its
//! members go back to their own trials, and then into pools of half the size.

use std::collections::{BTreeSet, HashSet};

use super::tasks::{Check, piece_of};
use super::trial::{MutantTrial, Pass};
use crate::model::codebase::{Codebase, PlannedMutant};
use crate::model::trace::TestId;
use crate::plan::choose::context::Context;
use crate::plan::outcome;
use crate::plan::scheduler::TaskResult;
use crate::protocol::task::Task;

/// A trial that waits for a pool.
pub struct Candidate {
    pub trial: MutantTrial,
    pass: Pass,
    pub tests: Vec<TestId>,
    near: HashSet<TestId>,
}

pub struct Pool {
    pub members: Vec<MutantTrial>,
    pass: Pass,
    /// No job has taken these yet.
    pub tests: Vec<TestId>,
    running: usize,
}

impl Candidate {
    pub fn new(context: &mut Context, trial: MutantTrial, pass: Pass, tests: Vec<TestId>) -> Self {
        Self { near: context.near(&context.codebase.mutants[trial.index], trial.route), trial, pass, tests }
    }

    fn suits(&self, other: &Self, codebase: &Codebase) -> bool {
        let [own, theirs] = [self, other].map(|it| &codebase.mutants[it.trial.index]);
        let span =
            |it: &PlannedMutant| codebase.declaration_of(it).map_or(it.edit.range.clone(), |it| it.range.clone());
        let is_apart = own.file != theirs.file
            || ((own.unit.is_none() || own.unit != theirs.unit)
                && (span(own).end <= span(theirs).start || span(theirs).end <= span(own).start)
                && (own.edit.range.end <= theirs.edit.range.start || theirs.edit.range.end <= own.edit.range.start));
        let passed_alone = |test| self.trial.plan.passed.contains(test) && other.trial.plan.passed.contains(test);
        (self.pass, self.trial.route.host) == (other.pass, other.trial.route.host)
            && is_apart
            && self.near.intersection(&other.near).all(passed_alone)
    }
}

impl Pool {
    /// Takes the first candidate, and those that can go with it.
    pub fn gather(candidates: &mut Vec<Candidate>, codebase: &Codebase) -> Self {
        let mut members = vec![candidates.remove(0)];
        for candidate in std::mem::take(candidates) {
            let has_room = members.iter().chain([&candidate]).all(|it| members.len() < it.trial.largest_pool);
            let fits = has_room && members.iter().all(|member| member.suits(&candidate, codebase));
            if fits { &mut members } else { &mut *candidates }.push(candidate);
        }
        members.sort_by_key(|member| member.trial.route.loaded_at);
        let tests: BTreeSet<TestId> = members.iter().flat_map(|member| &member.tests).copied().collect();
        let (pass, alone) = (members[0].pass, members.len() == 1);
        let mut members: Vec<MutantTrial> = members.into_iter().map(|member| member.trial).collect();
        if alone {
            members[0].largest_pool = 1;
        }
        Self { members, pass, tests: if alone { Vec::new() } else { tests.into_iter().collect() }, running: 0 }
    }

    pub fn is_over(&self) -> bool {
        self.tests.is_empty() && self.running == 0
    }

    pub fn next(&mut self, context: &Context) -> Option<Task> {
        let host = self.members[0].route.host;
        let tests = match self.pass {
            _ if self.tests.is_empty() => return None,
            Pass::BestFirst => piece_of(context, host, self.tests.clone(), false),
            _ => self.tests.clone(),
        };
        self.tests.drain(..tests.len());
        self.running += 1;
        let mutants: Vec<usize> = self.members.iter().map(|member| member.index).collect();
        Some(Check::with_mutant(context, host, tests).task_for(context, &mutants))
    }

    pub fn record(&mut self, context: &mut Context, result: &TaskResult) {
        self.running -= 1;
        let size = self.members.len();
        let failed = !matches!(outcome::of(&result.task, &result.journal, &result.ending), Ok(None));
        if failed {
            self.tests.clear();
        }
        for member in &mut self.members {
            member.largest_pool = if failed { size.div_ceil(2) } else { member.largest_pool };
            member.record_piece(context, result, result.seconds / size as f64);
        }
    }
}
