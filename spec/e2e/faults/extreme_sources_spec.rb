# frozen_string_literal: true

RSpec.describe "Sources that are hard to parse", :aggregate_failures do
  def hash_of(keys) = "A = { #{Array.new(keys) { |key| "#{key} => nil" }.join(", ")} }"

  it "refuses each by name, within caps on memory and CPU time, and goes on to the others" do
    extremes = { "lib/sum.rb" => "#{"1+" * 200_000}1", "lib/nest.rb" => ("[" * 50_000) + ("]" * 50_000),
                 "lib/table.rb" => hash_of(100_000) }
    project = project_with(extremes.merge("lib/plain.rb" => "def twice(a) = a * 2"))
    result = project.mutagen("list", rlimit_data: 2 << 30, rlimit_cpu: 60)

    expect(result).to exit_with(0)
    expect(result.stdout.lines).to include(/sum\.rb.*levels deep/, /nest\.rb.*levels deep/, /table\.rb.*keys/)
    expect(result.stdout).to include("lib/plain.rb")
  end

  it "exits 130 on a Ctrl-C that comes while one is being parsed" do
    project = project_with("lib/table.rb" => hash_of(9000), "interrupt.rb" => <<~'RUBY')
      TracePoint.new(:c_call) { |call| spawn("sleep 0.05; kill -INT #{$$}") if call.method_id == :build }.enable
    RUBY
    result = project.mutagen("list", env: { "RUBYOPT" => "-r./interrupt" })

    expect(result).to exit_with(130)
    expect(result).not_to show_our_backtrace
  end
end
