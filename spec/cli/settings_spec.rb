# frozen_string_literal: true

require_relative "../../lib/mutagen"

RSpec.describe Mutagen::Settings do
  def settings(yaml, **flags)
    described_class.load({ config: project_with(".mutagen.yml" => yaml).path(".mutagen.yml"), **flags })
  end

  manual = File.read(File.expand_path("../../docs/configuration.md", __dir__))
  example = manual[/^```yaml\n(.*?)^```/m, 1]

  {
    "as it stands" => example,
    "with a BOM and CRLF" => "\uFEFF#{example.gsub("\n", "\r\n")}",
    "as UTF-16" => "\uFEFF#{example}".encode("UTF-16LE"),
    "between document marks" => "---\n#{example}---\n"
  }.each do |form, yaml|
    it "reads the manual's example #{form}" do
      expect(settings(yaml)).to have_attributes(
        include: %w[app/**/*.rb lib/**/*.rb], exclude: [], jobs: Etc.nprocessors,
        operators: %w[arithmetic comparison boolean conditional literal],
        test_runner: "rspec", timeout_multiplier: 3.0, coverage: true, incremental: true,
        cache_path: ".mutagen_cache.json", sample: nil, fail_under: 80
      )
    end
  end

  it "has every key in the manual" do
    documented = manual.scan(/^\| `([\w.]+)` \|/).flatten
    expect(documented).to match_array(described_class::ConfigFile::KEYS.keys - ["mutators"])
  end

  it "has the defaults that the manual gives" do
    defaults = manual.scan(/^\| `(\w+)` \| `?(\d[\w.%]*|true|false|all|auto)`? \|/).to_h
    names = described_class::ConfigFile::KEYS.values_at(*defaults.keys)
    expect(names).to include(:boot_timeout, :memory_limit, :score)
    spelled_out = settings(defaults.map { |key, value| "#{key}: #{value}\n" }.join)
    expect(described_class.new).to have_attributes(names.to_h { |name| [name, spelled_out.public_send(name)] })
  end

  {
    "" => { fail_under: 80 },
    "# nothing yet\n" => { fail_under: 80 },
    "fail_under:\nmutators:\n" => { fail_under: 80, operators: [] },
    "fail_under: 72.5%" => { fail_under: 72.5 },
    "fail_under: \"70\"" => { fail_under: 70 },
    "test_runner: Minitest" => { test_runner: "minitest" },
    ":test_runner: :rspec" => { test_runner: "rspec" },
    "include: lib/{a, b}/*.rb, app" => { include: ["lib/{a, b}/*.rb", "app"] },
    "mutators: Arithmetic, safe-navigation" => { operators: %w[arithmetic safe_navigation] },
    "coverage: SimpleCov\nincremental: Off" => { coverage: "simplecov", incremental: false },
    "parallel: false\nsampling: 25 %" => { jobs: 1, sample: { percent: 25 } },
    "parallel: 3\nsampling: 1_000" => { jobs: 3, sample: { count: 1000 } },
    "memory_limit: 1.5 GB\nminimum_timeout: 500ms" => { memory_limit: 3 << 29, minimum_timeout: 0.5 },
    "parallel: true\ntest_runner: auto" => { jobs: Etc.nprocessors, test_runner: nil },
    "boot_timeout: 2m\nminimum_timeout: 7" => { boot_timeout: 120, minimum_timeout: 7 },
    "memory_limit: 2048k\ntimeout_multiplier: 2x" => { memory_limit: 2 << 20, timeout_multiplier: 2 },
    "output: out/All.JSON" => { output: "out/All.JSON", html_output: "out/All.html" },
    "output: /dev/stdout" => { html_output: "mutagen-results/report.html" },
    "ignore_failing: on\nminimum_timeout: 2 sec" => { ignore_failing: true, minimum_timeout: 2 },
    "memory_limit: 1048576" => { memory_limit: 1 << 20 },
    "time_limit: 90\nquick: yes" => { time_limit: 90, quick: true },
    "time_limit: 1h30m" => { time_limit: 5400 },
    "time_limit: 1.5 min 5s" => { time_limit: 95 },
    "time_limit: None" => { time_limit: nil },
    "memory_limit: 512" => { memory_limit: 512 << 20 },
    "memory_limit: 536870912" => { memory_limit: 512 << 20 },
    "base: &base\n  seed: 1\n  fail_under: 50\nfail_under: 60\n<<: *base" => { seed: 1, fail_under: 60 },
    "a: &a {seed: 1}\nb: &b {seed: 2, parallel: 2}\n<<: [*a, *b]" => { seed: 1, jobs: 2 },
    "<<: {seed: &n 3, parallel: 1}\nparallel: *n" => { seed: 3, jobs: 3 },
    "ours: &ours {enabled: [body]}\nmutators:\n  <<: *ours" => { operators: %w[body] },
    "seed: !ruby/object:Object 010\nexclude: !ruby/array:Set [no]" => { seed: 10, exclude: %w[no] },
    "exclude: &all [a, *all]" => { exclude: %w[a] },
    "old: &old [a, b]\nexclude: [*old, c]" => { exclude: %w[a b c] }
  }.each do |yaml, values|
    it("reads #{yaml.inspect}") { expect(settings(yaml)).to have_attributes(values) }
  end

  {
    "seed: 1\nfail_undr: 5" => ":2: unknown key `fail_undr`. Did you mean `fail_under`?",
    "jobs: 2" => "Did you mean `parallel`?",
    "mutators:\n  enable: [all]" => "Did you mean `mutators.enabled`?",
    "mutators:\n  enabled: []" => "expected at least one operator",
    "test_runner: rpsec" => "Did you mean `rspec`?",
    "timeout_multiplier: 2,5" => ":1: timeout_multiplier: expected a positive number such as 3.0, got \"2,5\"",
    "fail_under: 120" => "expected a score from 0 to 100",
    "timeout_multiplier: 0" => "expected a positive number",
    "minimum_timeout: 5h" => "expected seconds",
    "time_limit: 0s" => "expected a duration such as 90s, 10m or 1h30m",
    "time_limit: 1h30" => "expected a duration",
    "time_limit: 500ms" => "expected a duration",
    "memory_limit: 2k" => "expected a size",
    "incremental: maybe" => "expected true or false",
    "cache_path: ' '" => "expected one value",
    "fail_under: [1]" => "got a list",
    "include:\n  a: b" => "got a mapping",
    "seed: 1\nseed: 2" => ":2: `seed` is already set on line 1",
    "include:\n  - **/*.rb" => "quote a value that starts with `*`",
    "include:\n\t- lib" => "Indent with spaces",
    "a: &a {seed: 1}\nb: &b\n  seed: x\n<<: *b" => ":3: seed: expected a whole number",
    "a: &a\n  sede: 1\n<<: *a" => ":2: unknown key `sede`",
    "a: &a [x]\ninclude: *a\nexclude: *b\nb: &b [y]" => ":3: no anchor `&b`",
    "a: &a {seed: 1}\n<<: a" => "`<<` takes a mapping",
    "seed: 1\n[a]: b" => ":2: expected a name as the key",
    "include: *all" => "no anchor `&all`",
    "seed: 1\n---\nfail_under: 2" => ":3: a second YAML document",
    "fail_under=80" => "expected lines of `key: value`"
  }.each do |yaml, message|
    it("refuses #{yaml.inspect}") { expect { settings(yaml) }.to raise_error(Mutagen::UsageError, including(message)) }
  end

  it "drops the cache, and refuses to merge, for the keys that the manual says" do
    names = described_class::ConfigFile::KEYS
    keys = ->(row) { names.values_at(*manual[/^\| #{row} \|.*/].scan(/`([\w.]+)`/).flatten) }
    expect(described_class.names_for(:cache)).to contain_exactly(*keys["Verdicts"], :matrix)
    expect(described_class.names_for(:merge))
      .to match_array(["Verdicts", "How far survivors are tested", "Which mutants there are"].flat_map(&keys))
  end

  it "reads a list that aliases repeat a trillion times" do
    lists = (1..40).map { |level| "l#{level}: &l#{level} [*l#{level - 1}, *l#{level - 1}]\n" }
    expect(settings("l0: &l0 [a]\n#{lists.join}exclude: *l40").exclude).to eq(%w[a])
  end

  it "lets flags win" do
    expect(settings("fail_under: 50\nsampling: 10%", fail_under: 60.0, sample: nil))
      .to have_attributes(fail_under: 60, sample: nil)
  end
end
