# frozen_string_literal: true

RSpec.describe "A run under way", :aggregate_failures do
  include Shop

  let(:project) { shop }

  it "prints a survivor while a later mutant is still being judged, and keeps standard output for the report" do
    outside = project_with({})
    project.edit("spec/shop_spec.rb", "  it(\"taxes\") {",
                 "  it(\"taxes\") { sleep 0.02 until Tax.gross(6, 2) == 8 || File.exist?(#{outside.path("go").dump});")
    command = project.start("run", "--format", "json")
    eventually("the survivor") { command.stderr.match?(/^Survived  lib.shop.rb:7:11  replaced .* \[\h{12}\]$/) }
    expect(command.stdout).to eq ""

    outside.write("go", "")
    expect(by_place(JSON.parse(command.wait.stdout))).to eq Shop::VERDICTS
  end

  it "says what it is doing in a boot, a trace and a task that print nothing" do
    outside = project_with("hurry.rb" => <<~RUBY)
      require #{File.join(TempProject::CHECKOUT, "lib/mutagen").dump}
      Mutagen::Engine::Progress.send(:remove_const, :SECONDS_BETWEEN_LINES)
      Mutagen::Engine::Progress::SECONDS_BETWEEN_LINES = 0
    RUBY
    project.write("spec/shop_spec.rb", <<~RUBY)
      WAIT = ->(gate) { sleep 0.02 until File.exist?(File.join(#{outside.root.dump}, gate)) }
      WAIT.call("boot")
      require "tax"
      RSpec.describe Tax do
        it("loads") { expect(Tax).to be }
        it("taxes") { WAIT.call(Tax.gross(6, 2) == 8 ? "trace" : "judge") }
      end
    RUBY
    command = Command.new([RbConfig.ruby, "-r", outside.path("hurry.rb"), TempProject::MUTAGEN.last,
                           "run", "lib/tax.rb", "--jobs", "2"], chdir: project.root)
    { "boot" => /^Booting, \d+ s so far$/, "trace" => %r{^Traced 1/2, about}, "judge" => %r{^0/1, about \d+ s left$} }
      .each { |gate, line| outside.write(gate, eventually(line.source) { command.stderr[line] }) }
    expect(command.wait).to exit_with(1)
  end

  it "stops at the first survivor that the baseline does not accept" do
    project.edit("spec/shop_spec.rb", "  it(", "  it('ships') { Shop.shipping(1, 0) }\n  it(")
    result = project.mutagen("run", "--fail-fast", "--fail-under", "0")
    expect(result).to exit_with(1).and have_attributes(stdout: including("--fail-fast stopped the run"))
    expect(by_place(result.report).values).to eq %w[Killed Survived Pending Pending]

    project.mutagen("baseline", "lib/shop.rb:7")
    result = project.mutagen("run", "--fail-fast")
    expect(by_place(result.report).values).to eq %w[Killed Survived Survived Pending]
    expect(result.stderr.scan(/^Survived  (\S+)/)).to eq [["lib/shop.rb:11:12"]]

    project.mutagen("baseline", "lib")
    expect(project.mutagen("run", "--fail-fast")).to exit_with(0)
  end

  it "takes for a survivor only what a second suite misses too" do
    project.write("spec/more_spec.rb", "")
    project.write("test/shop_test.rb", <<~RUBY)
      require "minitest/autorun"
      require "shop"
      class ShopTest < Minitest::Test
        def test_discount = assert_equal(5, Shop.discounted(6, 1))
        def test_shipping = assert(Shop.shipping(1, 0))
      end
    RUBY
    expect(project.mutagen("run").stderr.scan(/^Survived  (\S+)/)).to eq [["lib/shop.rb:11:12"]]
    project.mutagen("run", "lib/tax.rb")
    expect(listed(project, "--survivors").keys).to eq ["lib/shop.rb:11"]
  end
end
