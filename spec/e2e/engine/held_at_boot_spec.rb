# frozen_string_literal: true

# In each project, one test of a mutant that turns `3 * 4` into `3 / 4` could be fooled by what an earlier fork did.
RSpec.describe "What the boot holds outside its memory", :aggregate_failures do
  def run(setup, test, jobs:, files: {})
    @project = project_with(files.merge("lib/sums.rb" => "def dozen = 3 * 4\ndef spare = 5 + 6\n",
                                        "test/sums_test.rb" => <<~RUBY))
                                          %w[minitest/autorun sums].each { require _1 }
                                          #{setup}
                                          describe("sums") { it("works") { spare; #{test} } }
                                        RUBY
    @project.mutagen("run", "--jobs", jobs, "--operator", "arithmetic")
  end

  def expect_true_verdicts(result, fresh:)
    expect(result.verdicts.values).to eq(%w[Killed Survived]), result.inspect
    expect(result.stdout.include?("fresh process")).to be fresh
  end

  before { skip "needs /proc" unless File.directory?("/proc/self") }

  Hazard::JOBS.each do |jobs|
    context "at #{jobs} job(s)" do
      it "puts back what tests write through an open file" do
        result = run('TRAIL = File.open("trail.txt", "a").tap { _1.puts "started" }',
                     'TRAIL.puts(dozen); TRAIL.flush; assert_includes File.readlines("trail.txt"), "12\n"',
                     jobs: jobs, files: { "trail.txt" => "mine\n" })

        expect_true_verdicts(result, fresh: false)
        expect(@project.read("trail.txt")).to eq "mine\n"
      end

      it "lets each mutant read an open file from the same place" do
        result = run('SAMPLES = File.open("samples.txt")', "SAMPLES.each_line { assert_equal _1.to_i, dozen }",
                     jobs: jobs, files: { "samples.txt" => "12\n" })

        expect_true_verdicts(result, fresh: false)
      end

      it "frees a lock that a mutant leaves on an open file" do
        result = run('TURN = File.open("turn"); def free? = File.open("turn") { _1.flock(File::LOCK_NB | 1) }',
                     "assert free?; TURN.flock(File::LOCK_EX) if dozen != 12; assert free?",
                     jobs: jobs, files: { "turn" => "" })

        expect_true_verdicts(result, fresh: false)
      end

      it "uses fresh processes for a client that refuses a fork" do
        expect_true_verdicts(run("OWNER = $$", "assert_equal [OWNER, 12], [$$, dozen]", jobs: jobs), fresh: true)
      end

      it "uses them for a forked server, which remembers" do
        result = run(<<~RUBY, "CLIENT.puts(dozen); assert_includes CLIENT.gets.split, '12'", jobs: jobs)
          require "socket"
          CLIENT, server = UNIXSocket.pair
          fork { CLIENT.close; heard = []; server.each_line { server.puts((heard << _1.chomp).join(" ")) }; exit! }
        RUBY

        expect_true_verdicts(result, fresh: true)
      end

      it "uses them for a SQLite connection that is not Active Record's", :debian_only do
        test = 'DB.execute("INSERT INTO sums VALUES (?)", dozen); assert DB.execute("SELECT * FROM sums").any?([12])'
        result = run(<<~'RUBY', test, jobs: jobs)
          require "sqlite3"
          DB = SQLite3::Database.new("sums#{$$}.sqlite3").tap { _1.execute("CREATE TABLE sums (size)") }
        RUBY

        expect_true_verdicts(result, fresh: true)
      end
    end
  end
end
