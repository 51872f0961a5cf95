# frozen_string_literal: true

RSpec.describe "mutants in any process" do
  include Shop

  let(:project) { shop.copy(name: "my shop") }
  let(:ids) { listed(project) }
  let(:script) { "require 'shop'; require 'tax'; p [Shop.total(6, 2), Shop.discounted(6, 2), Tax.gross(6, 2)]" }

  def ruby(code) = [RbConfig.ruby, "-I#{project.path("lib")}", "-e", code]

  def activated(code, env)
    project.run(RbConfig.ruby, "-I#{TempProject::CHECKOUT}/lib", "-rmutagen/activate", *ruby(code).drop(1), env: env)
  end

  it "runs a command with several mutants active, in the processes that it starts too" do
    chosen = ids.values_at("lib/shop.rb:3", "lib/shop.rb:7", "lib/tax.rb:2").join(",")
    result = project.mutagen("exec", chosen, "--", *ruby("system(*#{ruby(script).inspect}, chdir: '/'); exit 7"))
    expect(result).to exit_with(7)
    expect([result.stdout, result.stderr]).to eq(["[3, 8, 4]\n", ""])
    expect(project.read("lib/shop.rb")).to eq(Shop::FILES["lib/shop.rb"])
  end

  it "finds a mutant of another operator outside the included files" do
    project.write("tools/bits.rb", "p(6 & 3)\n")
    id = listed(project, "tools", "--operator", "bitwise").fetch("tools/bits.rb:1")
    expect(project.mutagen("exec", id, "--", *ruby("load 'tools/bits.rb'")).stdout).to eq("7\n")
  end

  it "warns when the command never loads the mutant" do
    expect(project.mutagen("exec", ids["lib/tax.rb:2"], "--", *ruby("require 'shop'")).stderr)
      .to include("never required lib/tax.rb")
  end

  it "refuses a missing command, an unknown id, and edits that overlap" do
    id = ids["lib/shop.rb:3"]
    body = listed(project, "--operator", "body").fetch("lib/shop.rb:3")
    expect(project.mutagen("exec", id)).to be_refused_with("-- COMMAND")
    expect(project.mutagen("exec", id, "--", "no-such-command")).to be_refused_with("cannot run no-such-command")
    expect(project.mutagen("exec", "#{id},#{body}", "--", "true")).to be_refused_with("edit the same code")
    expect(activated(script, "MUTAGEN_MUTANTS" => "abc")).to be_refused_with("no mutant has the id abc")
  end

  it "activates through the environment, loading no gem and no extension" do
    loaded = "puts $LOADED_FEATURES.grep(/mutagen_ruby|json|psych/), Gem.loaded_specs.keys.sort"
    plain = project.run(*ruby(loaded)).stdout
    expect(activated("#{script}; #{loaded}", "MUTAGEN_MUTANTS" => ids["lib/tax.rb:2"]).stdout)
      .to eq("[12, 4, 4]\n#{plain}")
  end

  it "tracks the mutants reached, once each, and changes nothing" do
    2.times do
      result = activated("#{script}; Shop.total(1, 1); $stdout.flush; exit!(0)", "MUTAGEN_TRACK_FILE" => "reached.txt")
      expect(result.stdout).to eq("[12, 4, 8]\n")
    end
    expect(project.read("reached.txt").split).to match_array(ids.except("lib/shop.rb:11").values)
  end

  it "tracks only the mutants that are named" do
    named = ids.values_at("lib/shop.rb:3", "lib/shop.rb:11")
    result = project.mutagen("exec", named.join(","), "--", *ruby(script), env: { "MUTAGEN_TRACK_FILE" => "reached" })
    expect(result.stdout).to eq("[12, 4, 8]\n")
    expect(project.read("reached").split).to eq(named.take(1))
  end
end
