//! Which command each job has, and when it may start.
//!
//! Some tasks must not run beside others. One that turns out to have used another job's files is run again, alone.

use std::collections::BTreeMap;

use crate::model::trace::TestId;
use crate::protocol::command::Command;
use crate::protocol::event::{Event, OutOfTurn, TaskEnd};
use crate::protocol::journal::Journal;
use crate::protocol::task::{Ending, Isolation, Task};

/// What tracing or judging has for a job.
pub enum Work {
    Task(Box<Task>),
    Wait,
    Done,
}

pub struct TaskResult {
    pub task: Task,
    pub journal: Journal,
    pub ending: Ending,
    pub seconds: f64,
    pub at: f64,
}

/// What a job's answer comes to.
pub enum Answer {
    Task(Box<TaskResult>),
    Other(Event, Box<Journal>),
    /// Its task is to be run again, as these tests met another job's files.
    MetFiles(Vec<Option<TestId>>),
}

struct Assignment {
    command: Command,
    isolation: Isolation,
    running: bool,
}

#[derive(Default)]
pub struct Scheduler {
    pub jobs: usize,
    assignments: BTreeMap<usize, Assignment>,
}

impl Scheduler {
    pub fn is_idle(&self) -> bool {
        self.assignments.is_empty()
    }

    /// No task may start before the controller has heard that its phase began.
    pub fn is_announcing(&self) -> bool {
        let announces = |command| matches!(command, &Command::StartTrace { .. } | &Command::StartJudging { .. });
        self.assignments.values().any(|assignment| announces(&assignment.command))
    }

    /// Each with its job.
    pub fn tasks(&self) -> impl Iterator<Item = (usize, &Task)> {
        self.assignments.iter().filter_map(|(&job, assignment)| match &assignment.command {
            Command::Run { task } => Some((job, task)),
            _ => None,
        })
    }

    pub fn has_command_for(&self, job: usize) -> bool {
        self.assignments.contains_key(&job)
    }

    pub fn assign(&mut self, job: usize, command: Command) {
        self.assignments.insert(job, Assignment::of(command));
    }

    pub fn assign_to_all(&mut self, command: &Command) {
        (0..self.jobs).for_each(|job| self.assign(job, command.clone()));
    }

    /// The job's command, if it has one and nothing that it must not meet is running.
    pub fn start(&mut self, job: usize) -> Result<Option<Command>, OutOfTurn> {
        let strictest = |running: bool| {
            self.assignments.values().filter(|other| other.running == running).map(|other| other.isolation).max()
        };
        let (running, held) = (strictest(true), strictest(false));
        let Some(assignment) = self.assignments.get_mut(&job) else { return Ok(None) };
        if assignment.running {
            return Err(OutOfTurn::StillBusy(job));
        }
        let may_start = match (assignment.isolation, running) {
            (Isolation::Alone, running) => running.is_none(),
            (_, Some(Isolation::Alone)) | (Isolation::FromClashing, Some(Isolation::FromClashing)) => false,
            // Otherwise a task that must run alone would wait for ever.
            _ => held != Some(Isolation::Alone),
        };
        assignment.running = may_start;
        Ok(may_start.then(|| assignment.command.clone()))
    }

    pub fn finish(&mut self, job: usize, event: Event, journal: Journal) -> Result<Answer, OutOfTurn> {
        match self.assignments.get(&job).filter(|assignment| assignment.running) {
            None => return Err(OutOfTurn::NotAsked(job)),
            Some(assignment) if !event.answers(&assignment.command) => return Err(OutOfTurn::WrongAnswer(job)),
            Some(_) => {}
        }
        let done = self.assignments.remove(&job).expect("just found");
        let (Event::Ran(TaskEnd { ending, seconds, at }), Command::Run { task }) = (event.clone(), done.command) else {
            return Ok(Answer::Other(event, Box::new(journal)));
        };
        // A trace is long, and has its own second chances for the tests that fail.
        if journal.met_files.is_empty() || task.trace.is_some() || task.isolation == Isolation::Alone {
            return Ok(Answer::Task(Box::new(TaskResult { task, journal, ending, seconds, at })));
        }
        self.assign(job, Command::Run { task: Task { isolation: Isolation::Alone, ..task } });
        Ok(Answer::MetFiles(journal.met_files))
    }
}

impl Assignment {
    fn of(command: Command) -> Self {
        let isolation = match &command {
            Command::Run { task } => task.isolation,
            _ => Isolation::None,
        };
        Self { command, isolation, running: false }
    }
}
