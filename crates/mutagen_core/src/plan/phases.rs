//! The order of a run's phases. All of it is in `Planner::advance`; docs/architecture.md has the diagram.

use super::news::Situation;
use super::run::Run;
use super::scheduler::{Answer, Scheduler, Work};
use super::settings::{Purpose, RunSettings};
use super::time_left::{TimeLeft, Underway};
use crate::cache::verdicts::Cache;
use crate::model::codebase::Codebase;
use crate::model::test_map::TestMap;
use crate::model::trace::Trace;
use crate::plan::choose::context::Round;
use crate::plan::choose::priming;
use crate::plan::judge::judging::{Judging, LastHooks};
use crate::plan::judge::stats::Stats;
use crate::plan::trace::recording;
use crate::plan::trace::tracing::Tracing;
use crate::protocol::command::{CannotJudge, Command, Next};
use crate::protocol::event::{Event, OutOfTurn};
use crate::protocol::journal::Journal;
use crate::protocol::task::Ending;

enum Phase {
    Start,
    Booting,
    /// The likely test files cannot be run without the others.
    RoundFailed,
    StartingSlots,
    StoppingForks,
    Tracing(Box<Tracing>),
    EndingTrace,
    Warming,
    /// With the journals of the jobs whose tests passed.
    Priming(Vec<Journal>),
    Judging,
    TearingDown(LastHooks),
    /// The mutants that those hooks could have caught.
    Rejudging,
    Done,
    Stopped(CannotJudge),
}

pub struct Planner {
    pub run: Run,
    phase: Phase,
    scheduler: Scheduler,
    judging: Judging,
}

impl Planner {
    pub fn new(settings: RunSettings, codebase: Codebase, kept: (Cache, TestMap)) -> Self {
        let mut run = Run::new(settings, codebase, kept);
        let phase = if run.status().needs_boot {
            run.choose_first_round();
            Phase::Start
        } else {
            Phase::Done
        };
        Self { run, phase, scheduler: Scheduler::default(), judging: Judging::default() }
    }

    /// Each job, numbered from 0, calls this and `record` in turn until it is told to stop.
    pub fn next(&mut self, job: usize) -> Result<Next, OutOfTurn> {
        while !self.scheduler.has_command_for(job) {
            match &self.phase {
                Phase::Done => return Ok(Next::Done),
                Phase::Stopped(why) => return Ok(Next::CannotJudge(why.clone())),
                _ => {}
            }
            match self.work_for(job) {
                Work::Task(task) => self.scheduler.assign(job, Command::Run { task: *task }),
                Work::Done if self.scheduler.is_idle() => {
                    self.phase = self.advance().unwrap_or_else(|why| self.stop(why))
                }
                Work::Done | Work::Wait => break,
            }
        }
        Ok(self.scheduler.start(job)?.map_or(Next::Wait, Next::Command))
    }

    pub fn record(&mut self, job: usize, mut event: Event, journal: &[u8]) -> Result<(), OutOfTurn> {
        let journal = Journal::read(journal).unwrap_or_else(|bad_line| {
            match &mut event {
                Event::Ran(end) => end.ending = Ending::Lost(bad_line.to_string()),
                _ => self.phase = Phase::Stopped(CannotJudge::Breakdown(bad_line.to_string())),
            }
            Journal::default()
        });
        self.run.note_as_run(journal.test_runs.iter().filter_map(|run| run.test));
        match (self.scheduler.finish(job, event, journal)?, &mut self.phase) {
            (_, Phase::Stopped(_)) => {}
            (Answer::MetFiles(tests), _) => self.run.health.met_files(&tests),
            (Answer::Task(result), Phase::Tracing(tracing)) => {
                self.run.health.met_files(&result.journal.met_files);
                self.run.health.passed_in_trace(result.task.host, &result.journal);
                self.run.add_traced_tests(&result.journal);
                tracing.record(&result, &self.run.trace);
            }
            (Answer::Task(result), _) => {
                recording::add_writes(&mut self.run.trace, &result.journal);
                let (mut context, mut results) = self.run.parts();
                self.judging.record(job, &mut context, &mut results, &result);
            }
            (Answer::Other(Event::BootFailed, _), _) => self.phase = Phase::RoundFailed,
            (Answer::Other(Event::Booted(boot), journal), _) => {
                self.scheduler.jobs = boot.jobs;
                self.run.booted(boot, *journal).unwrap_or_else(|why| self.phase = self.stop(why));
            }
            (Answer::Other(Event::Primed { passed }, journal), Phase::Priming(journals)) => {
                journals.extend(passed.then_some(*journal));
            }
            (Answer::Other(_, journal), Phase::TearingDown(hooks)) => {
                hooks.probes.extend(journal.setups.iter().flat_map(|setup| &setup.probes));
                hooks.are_own |= journal.own_last_hooks;
            }
            (Answer::Other(event, journal), _) => {
                self.run.add_setup(&journal);
                if let Event::SlotStarted { threads, shared } = event {
                    shared.iter().for_each(|what| self.run.use_fresh_processes(&format!("Forks would share {what}")));
                    self.run.note_threads(&threads);
                }
            }
        }
        Ok(())
    }

    pub fn stats(&self) -> (&Stats, f64) {
        (&self.run.stats, self.run.trace.suite_seconds())
    }

    /// `now` is in seconds, on any one clock. `underway` is by job, and matters only to a trace.
    pub fn situation(&mut self, now: f64, underway: &[Underway]) -> Situation {
        let (counts, failing) = (self.run.status().counts, self.run.failing_named_test.clone());
        let mut situation = Situation { counts, failing, ..Situation::default() };
        match &self.phase {
            Phase::Tracing(_) if self.run.settings.purpose == Purpose::Former => {}
            Phase::Tracing(tracing) => situation.failing = tracing.first_failure().map(|it| self.run.describe(it)),
            Phase::Judging | Phase::Rejudging => {
                let (mut context, _) = self.run.parts();
                situation.waiting = self.judging.waiting();
                situation.seconds_left = self.judging.seconds_left(&mut context, now, self.scheduler.jobs);
            }
            _ => {}
        }
        let time_left = TimeLeft { run: &self.run, scheduler: &self.scheduler, judging: &self.judging };
        let may_go_on = self.run.round == Round::KillFirst && !self.run.settings.has_one_round();
        match &self.phase {
            Phase::Tracing(tracing) => situation.seconds_left = time_left.while_tracing(tracing, underway),
            _ if may_go_on && !self.judging.head_starts.is_empty() => {
                situation.seconds_left += time_left.in_the_next_round();
                return situation;
            }
            _ => {}
        }
        Situation { may_go_on, ..situation }
    }

    /// The phases that are not listed give out their commands as they begin.
    fn work_for(&mut self, job: usize) -> Work {
        let (mut context, mut results) = self.run.parts();
        match &mut self.phase {
            Phase::Tracing(_) | Phase::Judging | Phase::Rejudging if job >= self.scheduler.jobs => Work::Wait,
            _ if self.scheduler.is_announcing() => Work::Wait,
            Phase::Tracing(tracing) => tracing.next(context.settings, context.trace, context.health),
            Phase::Judging | Phase::Rejudging => self.judging.next(job, &mut context, &mut results),
            _ => Work::Done,
        }
    }

    /// Called when every job has finished its part of the present phase.
    fn advance(&mut self) -> Result<Phase, CannotJudge> {
        let fresh_only = self.run.fresh_only;
        Ok(match std::mem::replace(&mut self.phase, Phase::Done) {
            Phase::Start => self.on_one_job(Command::Boot { skipped_files: self.run.skipped_files() }, Phase::Booting),
            Phase::RoundFailed => {
                self.run.trace = Trace::default();
                self.next_round()
            }
            Phase::Booting => self.on_all_jobs(Command::StartSlot, Phase::StartingSlots),
            Phase::StartingSlots if fresh_only => self.on_all_jobs(Command::StopForks, Phase::StoppingForks),
            Phase::StartingSlots | Phase::StoppingForks => self.start_tracing(false),
            Phase::Tracing(tracing) if tracing.blames_fork() => {
                self.run.use_fresh_processes("The tests fail in a fork of the booted project");
                (self.run.trace.traced, self.run.health) = Default::default();
                self.start_tracing(true)
            }
            Phase::Tracing(tracing) => {
                self.run.check_tests_pass(&tracing)?;
                if self.run.must_trace_the_rest() {
                    return Ok(self.start_tracing(true));
                }
                let plan = self.run.end_trace();
                self.on_one_job(Command::EndTrace { plan }, Phase::EndingTrace)
            }
            Phase::EndingTrace if !fresh_only && !self.run.is_judged() => {
                self.on_all_jobs(Command::Warm, Phase::Warming)
            }
            Phase::EndingTrace | Phase::Warming => {
                let (context, results) = self.run.parts();
                let tests = priming::choose(&context, |mutant| results.judgements[mutant].is_none());
                self.run.note_as_run(tests.iter().copied());
                match tests.is_empty() {
                    true => self.start_judging(),
                    false => self.on_all_jobs(Command::Prime { tests }, Phase::Priming(Vec::new())),
                }
            }
            Phase::Priming(journals) => {
                if journals.len() == self.scheduler.jobs {
                    journals.iter().for_each(|journal| recording::add_priming(&mut self.run.trace, journal));
                }
                self.start_judging()
            }
            Phase::Judging | Phase::Rejudging if self.run.health.outage.is_some() => return Err(self.run.outage()),
            Phase::Judging => self.on_all_jobs(Command::TearDown, Phase::TearingDown(LastHooks::default())),
            Phase::TearingDown(_) if self.run.round == Round::KillFirst => {
                if self.run.is_judged() && !self.run.cache.may_be_red() { Phase::Done } else { self.next_round() }
            }
            Phase::TearingDown(hooks) => {
                let (context, mut results) = self.run.parts();
                self.judging.reopen_for_last_hooks(&hooks, &context, &mut results);
                Phase::Rejudging
            }
            Phase::Rejudging | Phase::Done => Phase::Done,
            stopped @ Phase::Stopped(_) => stopped,
        })
    }

    fn next_round(&mut self) -> Phase {
        if self.run.settings.has_one_round() {
            return Phase::Done;
        }
        self.run.round = Round::Complete;
        Phase::Start
    }

    /// With only some of the test files loaded, the trouble may be the lack of the others.
    fn stop(&mut self, why: CannotJudge) -> Phase {
        if self.run.round == Round::Complete { Phase::Stopped(why) } else { Phase::RoundFailed }
    }

    fn start_tracing(&mut self, everything: bool) -> Phase {
        let (tests, jobs) = (self.run.tests_to_trace(everything), self.scheduler.jobs);
        let tracing = self.run.start_tracing(&tests, jobs);
        let files = (self.run.round != Round::Complete).then(|| (self.run.likely_files.len(), self.run.suite().len()));
        self.on_one_job(Command::StartTrace { tests: tests.len(), jobs, files }, Phase::Tracing(Box::new(tracing)))
    }

    fn start_judging(&mut self) -> Phase {
        // The warm-up has added to the setup.
        self.run.map.adopt_setup(&self.run.codebase, &self.run.trace);
        let (mut context, mut results) = self.run.parts();
        self.judging = Judging::new(&mut context, &mut results, std::mem::take(&mut self.judging.head_starts));
        let forecast = self.judging.forecast(&mut context);
        self.run.reused += self.judging.cleared;
        self.on_one_job(Command::StartJudging { forecast }, Phase::Judging)
    }

    fn on_one_job(&mut self, command: Command, phase: Phase) -> Phase {
        self.scheduler.assign(0, command);
        phase
    }

    fn on_all_jobs(&mut self, command: Command, phase: Phase) -> Phase {
        self.scheduler.assign_to_all(&command);
        phase
    }
}
