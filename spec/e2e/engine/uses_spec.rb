# frozen_string_literal: true

RSpec.describe "What a worker sees its tests use", :aggregate_failures do
  # Each step's uses, from a Ruby that is set up as a worker is.
  def uses_of(files, steps)
    project = project_with(files.merge("steps.rb" => <<~RUBY))
      %w[probes/observer probes/tracer loading/sources].each { require "#{TempProject::CHECKOUT}/lib/mutagen/worker/\#{_1}" }
      require "json"
      code = Dir[File.expand_path("lib/*.rb")].to_h { [_1.b, File.read(_1)] }
      manifest = { root: Dir.pwd, sources: code, test_files: [], method_probes: [], kept_files: [] }
      MutagenWorker::Observer.new(manifest, "/scratch", MutagenWorker::Sources.new(code))
      tracer = MutagenWorker::Tracer.new(0).attach(nil)
      MutagenWorker::Uses.testing = true
      puts JSON.generate([#{steps.map { "-> { #{_1} }" }.join(",\n")}].map { _1.call.then { tracer.drain[:uses] } })
    RUBY
    result = project.run(RbConfig.ruby, "-w", "steps.rb")
    expect(result).to exit_with(0)
    expect(result.stderr).not_to include "mutagen/worker"
    steps.zip(JSON.parse(result.stdout.lines.last)).to_h
  end

  it "names files, listings, variables, programs and constants", :debian_only do
    expected = {
      'File.read("a.txt", mode: "rb"); open("b.txt", &:read)' => %w[file:a.txt file:b.txt],
      'Pathname("none").exist?; File.file?("lib/a.rb"); File.exist?("log/x"); File.exist?("/etc/x")' => %w[file:none],
      'File.read("lib/a.rb"); load "./other.rb"' => %w[file:lib/a.rb file:other.rb],
      'require "./lib/a"' => %w[loaded:lib/a.rb reopened:String],
      'File.write("c", ""); File.read("c"); File.open("b.txt", "a") {}; File.read("b.txt")' =>
        %w[wrote:c wrote:b.txt file:b.txt],
      'Dir.glob("*.yml", base: "lib"); Dir[File.expand_path("x/**/*")]; Dir.children(".")' =>
        %w[list:0:lib//*.yml list:0:x//**/* list:4:.//*],
      'ENV["A"]; ENV.fetch("TERM", 1); ENV["HOME"]; ENV.to_h' => %w[env:A env:TERM env:*],
      "`git --version 2>&1`" => [], 'system("true")' => %w[program],
      'Object.const_get("Shop"); Shop.const_get(:RATE); Shop.const_defined?(:New); Object.const_get(:Array)' =>
        %w[fetched:Shop const:RATE const:New],
      "Class.prepend(Module.new { def subclasses = super }); eval('class Class; end', TOPLEVEL_BINDING); " \
      "Shop.const_set(:Till, Class.new).subclasses" => %w[walked:Shop::Till],
      'File.stub(:read, 1) { File.read("x") }; ENV.stub(:[], 1) { ENV["B"] }; File.read("a.txt")' =>
        %w[env:MT_KWARGS_HACK file:a.txt],
      '(File.read("\0") rescue ArgumentError === $! or raise); File.exist?($stdin)' => [],
      '$VERBOSE = nil; r = Ractor.new { File.exist?("r") }; r.respond_to?(:value) ? r.value : r.take' => []
    }
    files = { "a.txt" => "", "b.txt" => "", "other.rb" => "",
              "lib/a.rb" => "class String; end\nmodule Shop; RATE = 1; end\nmodule Shop; end" }
    setup = "require 'pathname'; require 'minitest/mock'"

    expect(uses_of(files, [setup, *expected.keys]).except(setup)).to eq expected
  end

  it "ties validations and callbacks to their lines", :debian_only do
    model = <<~RUBY
      class Item
        include ActiveModel::Model
        attr_accessor :name, :size
        validates :name, presence: true
        validates :size, confirmation: true
        validate(if: -> { false }) { nil }
      end
      class Heir < Item; end
    RUBY
    steps = ['require "active_model"; require "./lib/item"', "Heir.new(name: 1).valid?", "Item.new.valid?",
             "Heir.validators_on(:size)", "Item.new"]
    found = uses_of({ "lib/item.rb" => model }, steps).values.map do |names|
      names.grep(/item.rb:/).map { _1.sub(":lib/item.rb:", " ") }
    end
    consulted = ["consulted 4", "consulted 5", "consulted 6"]

    expect(found).to eq [["callback 4", "validator 4", "callback 5", "callback 6"], consulted,
                         [*consulted, "objected 4"], [*consulted, "objected 4"], []]
  end

  it "journals them in a run, from forks and spawned Rubies too" do
    log = project_with({}).path("log")
    project = project_with("lib/one.rb" => "def one = 1\n", "tool" => "ENV['IN_TOOL']", "spec/one_spec.rb" => <<~RUBY)
      require "one"
      MutagenWorker::Journal.prepend(Module.new do
        def write(event, **) = super.tap { IO.write(#{log.inspect}, IO.read(path), mode: "a") if event == :done }
      end)
      RSpec.describe "one" do
        it "reads" do
          allow(File).to receive(:exist?).and_call_original
          File.exist?("data.yml")
          Process.wait(fork { File.exist?("in_fork").then { exit! } })
          system(RbConfig.ruby, "tool")
          $kept = %w[made late].join('_').to_sym
          expect(one).to eq 1
        end
      end
    RUBY
    project.mutagen("run", "--jobs", 1)
    lines = File.readlines(log).map { JSON.parse(_1) }

    expect(lines.flat_map { _1.dig("finished", "uses") }).to include("file:data.yml", "program")
    expect(lines.map { _1.dig("used_elsewhere", "name") }).to include("file:in_fork", "file:tool", "env:IN_TOOL")
    expect(lines.flat_map { _1.dig("symbols", "names") }).to include("made_late")
  end
end
