# frozen_string_literal: true

RSpec.describe "mutagen watch", :aggregate_failures do
  include Shop

  let(:outside) { project_with("boots" => "") }
  let(:helper) { %(File.write(ENV["OUTSIDE"] + "/boots", "boot\\n", mode: "a")\n) }
  let(:project) do
    shop("spec/spec_helper.rb" => helper,
         "spec/shop_spec.rb" => "require 'spec_helper'\n#{Shop::FILES["spec/shop_spec.rb"]}")
  end

  after { @watcher&.interrupt }

  def watch(*arguments) = @watcher = Watcher.new(project, *arguments, env: { "OUTSIDE" => outside.root })

  def boots = outside.read("boots").lines.size

  def uncached_verdicts(*arguments)
    env = { "OUTSIDE" => project_with({}).root }
    by_place(project.copy.mutagen("run", "--no-incremental", *arguments, env: env).report)
  end

  # As Vim does with `backupcopy=no`.
  def save_by_renaming(file, from, to)
    text = project.read(file).sub(from, to)
    File.rename(project.path(file), project.path("#{file}~"))
    project.write("#{file}.tmp", text)
    File.rename(project.path("#{file}.tmp"), project.path(file))
    project.delete("#{file}~")
  end

  # A test that waits, once, until the spec lets it go on.
  def hold_a_test(first = "")
    project.write("spec/held_spec.rb", <<~RUBY)
      require "spec_helper"
      RSpec.describe "held" do
        it "waits" do
          #{first}
          File.write(ENV["OUTSIDE"] + "/held", "")
          sleep 0.02 until File.exist?(ENV["OUTSIDE"] + "/release")
        end
      end
    RUBY
  end

  def await_the_held_test = eventually("a test to be held") { outside.exist?("held") }

  it "shows what each save changes, from one boot, and agrees with a run" do
    project.write("lib/rates.rb", "RATE = 2 + 2\n")
    project.edit("spec/shop_spec.rb", "require \"tax\"", "require 'tax'\nrequire 'rates'")
    expect(watch("lib").round).to include("lib/shop.rb:7:11: Survived", "lib/rates.rb:1:10: Survived", "5 mutants")

    save_by_renaming("spec/shop_spec.rb", "discounted(6, 0)).to eq(6)", "discounted(6, RATE)).to eq(2)")
    expect(@watcher.round.lines.sort)
      .to match [start_with("5 mutants: 4 killed, 1 not covered ("), start_with("Killed  lib/rates.rb:1:10"),
                 start_with("Killed  lib/shop.rb:7:11")]
    save_by_renaming("lib/tax.rb", "net + tax", "net + tax + 0")
    expect(@watcher.round.lines).to match [start_with("lib/tax.rb:2:40: Survived"), start_with("6 mutants")]
    expect(boots).to eq 1
    expect(by_place(@watcher.report)).to eq uncached_verdicts("lib")
  end

  it "shows what an edited test kills, or that it fails, before it runs the others of its file" do
    hold_a_test
    outside.write("release", "")
    watch("lib/shop.rb").round
    outside.delete("release")
    project.edit("spec/held_spec.rb", "  it ", "  it('ships') { expect(Shop.shipping(1, 2)).to eq(4) }\n  it ")
    eventually("the failure") { @watcher.command.stderr.include?("held ships (spec/held_spec.rb:3) failed") }

    project.edit("spec/held_spec.rb", "eq(4)", "eq(3)")
    eventually("the kill") { @watcher.command.stdout.match?(%r{^Killed  lib/shop.rb:11:12 .* by spec/held_spec.rb:3$}) }
    outside.write("release", "")
    expect(@watcher.round).to include("3 mutants: 2 killed, 1 survived")
  end

  it "tries a saved test on the cache's survivors before any round has ended" do
    # A mutant of the tax holds up the first round, and any other test in this file the next.
    project.write("spec/shop_spec.rb", <<~RUBY)
      %w[shop tax].each { require _1 }
      RSpec.describe Shop do
        it("waits") { sleep 0.02 until Shop.shipping(1, 0) && Tax.gross(6, 2) == 8 && self.class.examples.one? }
      end
    RUBY
    project.mutagen("run", "lib/shop.rb", env: { "OUTSIDE" => outside.root })
    watch("lib")
    eventually("the survivor") { @watcher.command.stdout.include?("lib/shop.rb:11:12") }
    project.edit("spec/shop_spec.rb", "  it(", "  it('ships') { expect(Shop.shipping(1, 2)).to eq(3) }\n  it(")

    expect(eventually("the kill") { @watcher.command.stdout[/^Killed .*/] }).to include("lib/shop.rb:11:12")
  end

  it "boots again when what the boot read has changed, and follows the configuration and new files" do
    project.write("config/rate.txt", "0")
    project.write("spec/spec_helper.rb", "#{helper}DISCOUNT = File.read('config/rate.txt').to_i\n")
    project.edit("spec/shop_spec.rb", "discounted(6, 0)).to eq(6)", "discounted(6, DISCOUNT)).to eq(6 - DISCOUNT)")
    watch(".").round

    project.write("config/rate.txt", "1")
    expect(@watcher.round).to start_with("Killed  lib/shop.rb:7")
    expect([boots, @watcher.command.stderr]).to match [2, including("Booting again: config/rate.txt changed")]

    project.write("config/rate.txt", "2")
    expect(@watcher.round).to start_with("4 mutants")

    project.write("lib/log/fee.rb", "def fee = 1 + 2\n")
    expect(@watcher.round).to start_with("lib/log/fee.rb:1:13: Not covered")
    project.edit(".mutagen.yml", "parallel", "exclude: [lib/log]\nparallel")
    expect(@watcher.round).to start_with("4 mutants: 3 killed, 1 not covered; 1 that was missed no longer selected")
  end

  it "boots again for another bundle" do
    project.write("Gemfile", "gem 'rspec'\n")
    watch("lib/shop.rb").round
    project.write("Gemfile", "gem 'rspec'\ngem 'no_such_gem_here'\n")
    expect(@watcher.round).to include("did not boot", "no_such_gem_here")
    project.write("Gemfile", "gem 'rspec'\n")
    expect(@watcher.round).to start_with("3 mutants")
  end

  it "follows the uncommitted changes, and waits out a syntax error, a red test and a bad configuration" do
    expect(project.mutagen("watch")).to be_refused_with("git has no commit")
    commit(project)
    expect(watch.round).to start_with("0 mutants")

    project.edit("lib/shop.rb", "price - discount", "(price - discount")
    expect(@watcher.round).to include("lib/shop.rb:", "syntax error")
    project.edit("lib/shop.rb", "(price - discount", "(price - discount) + 1")
    expect(@watcher.round).to include("a test fails with no mutant", "Shop discounts")
    project.write(".mutagen.yml", "#{Shop::FILES[".mutagen.yml"]}paralel: 1\n")
    expect(@watcher.round).to include("paralel")
    project.write(".mutagen.yml", Shop::FILES[".mutagen.yml"])
    project.edit("lib/shop.rb", " + 1", "")
    expect(@watcher.round("Survived")).to include("lib/shop.rb:7:12: Survived", "1 mutant: 1 survived")
  end

  it "drops a round that a save overtakes, and undoes only what its tests wrote" do
    project.write("notes.txt", "old")
    hold_a_test("File.write('notes.txt', 'of a test'); File.write('made.txt', '')")
    watch("lib/shop.rb")
    await_the_held_test
    project.write("notes.txt", "of the user")
    project.edit("lib/shop.rb", "weight + base", "weight")
    project.write("spec/held_spec.rb", "require 'spec_helper'\n")

    expect(@watcher.round).to include("2 mutants: 1 killed, 1 survived")
    expect([project.read("notes.txt"), project.exist?("made.txt")]).to eq ["of the user", false]
    expect(project.read("lib/shop.rb")).not_to include("weight + base")
  end

  it "starts again when a source goes just after it has been read, as in a `git checkout`" do
    project.write("Rakefile", <<~RUBY)
      require "rake/testtask"
      Rake::TestTask.new
      File.delete("lib/gone.rb") if File.exist?("lib/gone.rb")
    RUBY
    watch(".").round
    project.write("lib/gone.rb", "def fee = 1 + 2\n")
    expect(@watcher.round).to start_with("4 mutants")
  end

  it "boots afresh for each round if the boot starts a thread" do
    project.write("spec/spec_helper.rb", "WORKER = Thread.new { sleep }\n")
    project.edit("spec/shop_spec.rb", "  it(", "  before { raise 'no thread' unless WORKER.alive? }\n  it(")
    watch("lib/shop.rb").round
    expect(by_place(@watcher.report)).to eq Shop::VERDICTS.except("lib/tax.rb:2")
    expect(@watcher.command.stderr).to include("The boot starts a thread")
  end

  { "INT" => 130, "KILL" => 137 }.each do |signal, status|
    it "leaves nothing behind on SIG#{signal} in mid-round", if: File.directory?("/proc/self") do
      hold_a_test
      watch("lib")
      await_the_held_test
      @watcher.command.signal(signal)
      expect(@watcher.command.wait).to exit_with(status)
      eventually("all to be gone", timeout: 15) { (@watcher.processes + @watcher.temporary_files).empty? }
    end
  end

  it "leaves nothing behind on Ctrl-C between rounds", if: File.directory?("/proc/self") do
    watch("lib").round
    expect(@watcher.processes.size).to be > 1
    expect(@watcher.interrupt).to exit_with(130)
    eventually("every process to end", timeout: 15) { @watcher.processes.empty? }
    expect(@watcher.temporary_files).to eq []
  end
end
