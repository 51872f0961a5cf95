//! Which command each job has, and when it may start.
//!
//! Some tasks must not run beside others. Nor may anything run while files are tidied away; and as such a file may be
//! what failed a test, the task that found it is then run again, alone.

use std::collections::BTreeMap;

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
    /// The job has more to do before its task has a result.
    Unfinished,
}

struct Assignment {
    command: Command,
    isolation: Isolation,
    running: bool,
    /// Another job moved files that were there while its task ran.
    may_have_met_files: bool,
    is_second_try: bool,
    /// The result that waits for `Command::Tidy`.
    untidy: Option<Box<TaskResult>>,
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
        let tidying = self.assignments.values().any(|other| other.untidy.is_some());
        let Some(assignment) = self.assignments.get_mut(&job) else { return Ok(None) };
        if assignment.running {
            return Err(OutOfTurn::StillBusy(job));
        }
        let may_start = match (assignment.isolation, running) {
            // Files that one job left would otherwise fail another's second try.
            (Isolation::Alone, running) => running.is_none() && (assignment.untidy.is_some() || !tidying),
            (_, Some(Isolation::Alone)) | (Isolation::FromUnstable, Some(Isolation::FromUnstable)) => false,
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
        let follow_up = match (event, done.command, done.untidy) {
            (Event::Ran(TaskEnd { ending, seconds, at, left_files }), Command::Run { task }, _) => {
                let result = Box::new(TaskResult { task, journal, ending, seconds, at });
                if !left_files {
                    return Ok(Answer::Task(result));
                }
                Assignment { untidy: Some(result), is_second_try: done.is_second_try, ..Assignment::of(Command::Tidy) }
            }
            (Event::Tidied { moved_files }, _, Some(result)) => {
                self.assignments.values_mut().for_each(|other| other.may_have_met_files |= moved_files);
                if self.jobs == 1 || done.is_second_try || !(moved_files || done.may_have_met_files) {
                    return Ok(Answer::Task(result));
                }
                let again = Assignment::of(Command::Run { task: result.task });
                Assignment { isolation: Isolation::Alone, is_second_try: true, ..again }
            }
            (event, ..) => return Ok(Answer::Other(event, Box::new(journal))),
        };
        self.assignments.insert(job, follow_up);
        Ok(Answer::Unfinished)
    }
}

impl Assignment {
    fn of(command: Command) -> Self {
        let isolation = match &command {
            Command::Run { task } => task.isolation,
            Command::Tidy => Isolation::Alone,
            _ => Isolation::None,
        };
        Self { command, isolation, running: false, may_have_met_files: false, is_second_try: false, untidy: None }
    }
}
