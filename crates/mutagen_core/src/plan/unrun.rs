//! How many tests a run left unrun. It cannot have seen one of those fail, so it says so.

use super::run::Run;
use super::settings::Purpose;
use crate::model::trace::TestId;
use crate::plan::choose::context::Round;

impl Run {
    pub(super) fn note_as_run(&mut self, tests: impl Iterator<Item = TestId>) {
        let listed = tests.filter_map(|test| self.trace.tests.get(test as usize));
        self.tests_run.extend(listed.map(|test| test.test.id));
    }

    pub(super) fn notices_of_unrun_tests(&self) -> impl Iterator<Item = String> {
        self.files_left_out().into_iter().chain(self.tests_spared_by_the_map())
    }

    fn files_left_out(&self) -> Option<String> {
        let suite = self.suite();
        let unrun: Vec<_> = suite.iter().filter(|file| !self.likely_files.contains(&file.source.path)).collect();
        let tests: usize = unrun.iter().map(|file| file.outline.tests).sum();
        let unrun = format!("{tests} tests in {} of the suite's {} files were not run", unrun.len(), suite.len());
        match self.round {
            Round::Quick if self.settings.purpose == Purpose::Rerun => {
                Some(format!("{unrun}: only its likely tests were."))
            }
            Round::Quick => Some(format!("With --quick, {unrun}, so one of them may kill a survivor.")),
            Round::KillFirst if self.is_judged() => Some(format!("{unrun}, as no verdict needed them.")),
            Round::Complete if self.settings.quick => Some("--quick left no test file out.".to_owned()),
            Round::KillFirst | Round::Complete => None,
        }
    }

    fn tests_spared_by_the_map(&self) -> Option<String> {
        let all = self.trace.all_tests();
        let is_unrun =
            |&&test: &&TestId| self.health.runs(test) && !self.tests_run.contains(&self.trace.test(test).test.id);
        let unrun = all.iter().filter(is_unrun).count();
        (self.round == Round::Complete && self.is_judged() && unrun > 0)
            .then(|| format!("The test map let this run leave {unrun} of the suite's {} tests unrun.", all.len()))
    }
}
