# frozen_string_literal: true

RSpec.describe "the command line" do
  include Shop

  let(:project) { shop }

  it "prints its version and help" do
    expect(project.mutagen("--version").stdout).to match(/\Amutagen \d+\.\d+\.\d+\n\z/)
    expect(project.mutagen.stdout).to include("run [TARGET...]", "merge FILE_OR_DIR...")
    expect(project.mutagen("run", "-h").stdout).to include("--since REF").and eq(project.mutagen("help", "run").stdout)
  end

  {
    %w[lsit] => "Did you mean `list`?",
    %w[lib/shop.rb] => "Did you mean `mutagen run lib/shop.rb`?",
    %w[run --job 2] => "Did you mean `--jobs`?",
    %w[run --fail_under=5] => "Did you mean `--fail-under`?",
    %w[run --operator arithmatic] => "Did you mean `arithmetic`?",
    %w[run --format jsno] => "Did you mean `json`?",
    %w[list --matrix] => "--matrix does not apply to `mutagen list`",
    %w[run --since --matrix] => "--since needs a value",
    %w[run -j0] => "--jobs: expected",
    %w[run --shard 5/4] => "--shard: expected N/TOTAL",
    %w[run --sample 0.5] => "--sample: expected a share such as 25%",
    %w[run --only (] => "--only takes a regular expression",
    %w[run --output lib] => "cannot write lib: Is a directory",
    %w[run --baseline none.json] => "cannot read the baseline none.json",
    %w[run shop.rb] => "Did you mean lib/shop.rb?",
    %w[run Shop.total] => "use --only 'Shop.total'",
    %w[run lib/shop.rb:99] => "lib/shop.rb has 13 lines",
    %w[run lib/shop.rb:7-3] => "lowest first",
    %w[run ..] => "outside the project",
    %w[report] => "Run `mutagen run` first",
    %w[report lib/shop.rb] => "lib/shop.rb",
    %w[show 0123456789ab] => "no mutant has the id 0123456789ab"
  }.each do |arguments, message|
    it "refuses `#{arguments.join(" ")}`" do
      expect(project.mutagen(*arguments)).to be_refused_with(message)
    end
  end

  it "says so when it finds no source, or none that parses" do
    expect(project_with("README" => "").mutagen("run")).to be_refused_with("matches `include`")
    expect(project_with("lib/a.rb" => "def").mutagen("run")).to be_refused_with("lib/a.rb: syntax error")
  end

  it "says so on a Ruby without fork" do
    project.write("no_fork.rb", "Process.singleton_class.undef_method(:fork)")
    expect(project.mutagen("run", env: { "RUBYOPT" => "-r./no_fork" })).to be_refused_with("needs `fork`")
  end

  describe "targets" do
    it "takes files, folders, globs and lines" do
      expect(listed(project).keys).to eq(Shop::VERDICTS.keys)
      expect(listed(project, "./lib/").keys).to eq(Shop::VERDICTS.keys)
      expect(listed(project, "lib/t*").keys).to eq(["lib/tax.rb:2"])
      expect(listed(project, project.path("lib/tax.rb"), "lib/shop.rb:1-3", "lib/shop.rb:11:12").keys)
        .to eq(%w[lib/shop.rb:3 lib/shop.rb:11 lib/tax.rb:2])
    end

    it "takes a file that is excluded or not included, if it is named" do
      project.write(".mutagen.yml", "mutators: arithmetic\nexclude: lib/tax.rb\n")
      project.write("tools/sum.rb", "a + b\n")
      expect(listed(project, "lib").keys).not_to include("lib/tax.rb:2")
      expect(listed(project, "lib/tax.rb", "tools").keys).to eq(%w[lib/tax.rb:2 tools/sum.rb:1])
    end

    it "leaves out templates, and lists a symlinked file once" do
      project.write("lib/generators/shop/templates/model.rb", "a + b\n")
      File.symlink("tax.rb", project.path("lib/alias.rb"))
      expect(listed(project).keys).to eq(Shop::VERDICTS.keys)
    end

    it "takes any name in any locale" do
      odd = shop("lib/prix [€].rb" => "a + b\n").copy(name: "café [1]")
      [[], ["lib/prix [€].rb"]].each do |targets|
        expect(listed(odd, *targets, env: { "LANG" => nil, "LC_ALL" => "C" })).to include("lib/prix [€].rb:1")
      end
    end
  end

  describe "init" do
    it "writes a configuration that changes nothing, and keeps an existing one" do
      project.delete(".mutagen.yml")
      before = listed(project)
      expect(project.mutagen("init")).to exit_with(0)
      expect(project.read(".mutagen.yml")).to include("  - lib/**/*.rb\n", "\ntest_runner: rspec\n")
      expect(listed(project)).to eq(before)
      expect(project.mutagen("init")).to be_refused_with("already exists")
    end

    it "suggests only valid settings" do
      project.mutagen("init", "--force")
      project.write(".mutagen.yml", project.read(".mutagen.yml").gsub(/^# (?=[a-z_]+:|  )/, ""))
      expect(listed(project, "--operator", "arithmetic").keys).to eq(Shop::VERDICTS.keys)
    end
  end
end
