# frozen_string_literal: true

RSpec.describe "Ten times the input" do
  def growth(small) = yield(small * 10).fdiv(yield(small))

  it "makes the report of a long chain about ten times larger" do
    factor = growth(100) do |count|
      project = project_with("lib/chain.rb" => "def known?(x) = #{Array.new(count) { "x == #{_1}" }.join(" || ")}\n")
      project.mutagen("list", "--format", "json").stdout.bytesize
    end

    expect(factor).to be_between(2, 15)
  end

  it "makes the cache about ten times larger, though one test runs every method" do
    factor = growth(15) do |count|
      sums = Array.new(count) { "def plus#{_1}(base) = base + #{_1 + 1}\n" }.join
      project = project_with("lib/sums.rb" => sums, "test/sums_test.rb" => <<~RUBY)
        %w[minitest/autorun sums].each { require _1 }
        describe("sums") { it("adds") { #{count}.times { assert_equal _1 + 6, send("plus\#{_1}", 5) } } }
      RUBY
      project.mutagen("run", "--operator", "arithmetic")
      JSON.parse(project.read(".mutagen_cache.json")).fetch("footprints").to_json.bytesize
    end

    expect(factor).to be_between(2, 15)
  end
end
