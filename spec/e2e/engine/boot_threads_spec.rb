# frozen_string_literal: true

RSpec.describe "A thread that a library starts at boot", :aggregate_failures do
  let(:library) { project_with("echo.rb" => <<~RUBY) }
    QUESTIONS = Queue.new
    ANSWERS = Queue.new
    Thread.new { loop { ANSWERS << QUESTIONS.pop } }
  RUBY

  def run_with(example, *flags)
    spec = "require #{library.path("echo").dump}\nRSpec.describe('echo') { it('answers') { #{example} } }\n"
    fixture_project("shop", "spec/echo_spec.rb" => spec).mutagen("run", "--operator", "arithmetic", *flags)
  end

  it "moves the run to fresh processes if a test needs it" do
    result = run_with("QUESTIONS << Shop.unchecked; expect(ANSWERS.pop).to eq 90")

    expect(mutant("30 * 3", "30 / 3", result)).to be_killed_by("answers")
    expect(result.stdout).to include "fresh process"
  end

  it "is not blamed for a test that fails anyway" do
    result = run_with("raise", "--ignore-failing")

    expect(mutant("30 * 3", "30 / 3", result)).to be_judged("Survived")
    expect(result.stdout).not_to include "fresh process"
  end
end
