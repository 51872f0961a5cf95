//! A real Ruby, `$RUBY` or the one on the path, as the judge of programs.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

const ANSWER_EACH_PROGRAM: &str = r#"
  $stdin.binmode
  $stdout.sync = true
  while (size = $stdin.gets)
    begin
      answer = JUDGE.call($stdin.read(size.to_i).force_encoding("UTF-8"))
      puts "ok #{answer.to_s.b.dump}"
    rescue SyntaxError, StandardError => error
      puts error.message.b[0, 400].dump
    end
  end
"#;

pub struct Ruby {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Ruby {
    pub fn compiling() -> Self {
        Self::start("RubyVM::InstructionSequence.compile(program) && nil")
    }

    /// `expression` is Ruby code that gives the answer for `program`.
    pub fn start(expression: &str) -> Self {
        let script = format!("JUDGE = ->(program) do {expression} end{ANSWER_EACH_PROGRAM}");
        let mut process = Command::new(std::env::var("RUBY").unwrap_or("ruby".into()))
            .args(["--disable-gems", "-W0", "-e", &script])
            .env_remove("RUBYOPT")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("Ruby should be installed");
        Self { answers: BufReader::new(process.stdout.take().unwrap()), process }
    }

    pub fn judge(&mut self, program: &[u8]) -> Result<String, String> {
        let request = [format!("{}\n", program.len()).as_bytes(), program].concat();
        self.process.stdin.as_mut().unwrap().write_all(&request).expect("Ruby should still be running");
        let mut answer = String::new();
        self.answers.read_line(&mut answer).unwrap();
        answer.strip_prefix("ok ").map(String::from).ok_or_else(|| answer.trim_end().into())
    }
}

impl Drop for Ruby {
    fn drop(&mut self) {
        self.process.wait().expect("Ruby ends when its input closes");
    }
}
