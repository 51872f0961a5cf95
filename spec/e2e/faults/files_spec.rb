# frozen_string_literal: true

RSpec.describe "Trouble with files during a run", :aggregate_failures do
  include_context "with an ambush"

  it "judges the sources it started with when one is edited mid-run, and the new ones next time" do
    command = hold_a_mutant
    project.edit("lib/prices.rb", "[11, 12, 13, 14, 15, 16, 17, 18, 19]", "[11, 12, 13, 14, 15, 16, 17, 18, 19].sort")
    ambush.release
    result = command.wait

    expect(statuses(result)).to eq Ambush::RIGHT
    expect(result.report.dig("files", "lib/prices.rb", "source")).not_to include "sort"
    expect(project.read("lib/prices.rb")).to include "sort"
    expect(statuses(ambush.rerun)).to eq ["Killed"] * 9
  end

  it "caches no verdict that saw a file which changed mid-run" do
    command = hold_a_mutant
    project.write("spec/checked.txt", "9\n")
    ambush.release
    command.wait
    project.write("spec/checked.txt", "2\n")

    expect(statuses(ambush.rerun)).to eq Ambush::RIGHT
  end

  it "leaves alone the files that the user saves mid-run, beside those that tests make and remove" do
    passing_file = 'RSpec.configure { _1.before { File.write("a.lock", "") && File.delete("a.lock") } }'
    project.write("spec/lock_spec.rb", passing_file)
    command = hold_a_mutant
    %w[TODO.md drafts/plan.md].each { |file| project.write(file, "mine") }
    ambush.release

    expect(statuses(command.wait)).to eq Ambush::RIGHT
    expect(%w[TODO.md drafts/plan.md].map { |file| project.read(file) }).to all(eq("mine"))
  end

  it "lets a second run start and finish in the middle of the first" do
    first = hold_a_mutant
    second = project.mutagen("run", "--jobs", 2, env: ambush.env)
    ambush.release

    expect([statuses(second), statuses(first.wait)]).to all(eq(Ambush::RIGHT))
    expect(statuses(ambush.rerun)).to eq Ambush::RIGHT
    expect(ambush.seen).to eq []
    expect_no_process_left
  end

  it "saves its report when nobody reads its output" do
    result = IO.pipe do |reader, writer|
      reader.close
      project.mutagen("run", env: ambush.env, out: writer, err: writer)
    end

    expect(statuses(result)).to eq Ambush::RIGHT
    expect_no_process_left
  end

  # Root may write anywhere, so these mount a small or read-only file system in a private mount namespace.
  describe "on a file system that refuses writes" do
    let(:outside) { project_with({}) }

    before do
      skip "needs mount namespaces" unless project.run("sh", "-c", "unshare -rm mount -t tmpfs none .").status.zero?
    end

    def run_after(script, *flags, env: {})
      project.run("unshare", "-rm", "sh", "-ec", "#{script}\nexec \"$@\"", "sh", *TempProject::MUTAGEN, "run", *flags,
                  env: ambush.env.merge("OUTSIDE" => outside.root, **env))
    end

    def printed_statuses(result) = Oracle::Edit.all_in(JSON.parse(result.stdout)).map(&:status)

    let(:read_only) { 'mount --bind -o ro "$PWD" "$PWD"; cd "$PWD"' }
    let(:small_disk) { 'mount -t tmpfs -o size=128k none "$OUTSIDE"' }
    let(:fill_it) { 'cat /dev/zero > "$OUTSIDE/filler" 2> /dev/null || true' }

    it "judges a read-only project, given somewhere to put the report" do
      result = run_after(read_only, "--format", "json", "--output", outside.path("report.json"))

      expect(result).to exit_with(0)
      expect(printed_statuses(result)).to eq Ambush::RIGHT
      expect(result.stderr).to match(/cache/i)
    end

    it "says why it cannot put the report in a read-only project" do
      result = run_after(read_only)

      expect(result.stderr).to match(/read-only/i)
      expect(result).not_to show_our_backtrace
    end

    it "still prints the verdicts when the project's disk is full" do
      result = run_after("#{small_disk}; cp -r . \"$OUTSIDE\"; cd \"$OUTSIDE\"; #{fill_it}", "--format", "json")

      expect(printed_statuses(result)).to eq Ambush::RIGHT
      expect(result.stderr).to match(/no space left/i)
      expect(result).not_to show_our_backtrace
    end

    it "does not blame the project when the temporary folder fills during its boot" do
      project.write("spec/filler_spec.rb", "system(#{fill_it.dump})")
      result = run_after(small_disk, env: { "TMPDIR" => outside.root })

      expect(result).to exit_with(4).and have_attributes(stderr: including("temporary folder", "No space left"))
    end

    it "names the cause, and spoils nothing, when the temporary folder is full" do
      result = run_after("#{small_disk}; #{fill_it}", env: { "TMPDIR" => outside.root })

      expect(result.stderr).to match(/no space left/i) unless result.status.zero?
      expect(result).not_to show_our_backtrace
      expect_no_process_left
      expect(statuses(ambush.rerun)).to eq Ambush::RIGHT
    end
  end
end
