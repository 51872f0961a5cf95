# frozen_string_literal: true

RSpec.describe "selecting changed lines" do
  include Shop

  let(:project) { commit(shop).tap { |repository| repository.git("checkout", "-b", "work") } }

  def change_total(repository = project, file = "lib/shop.rb") = repository.edit(file, "price * count", "count * price")

  it "takes committed, uncommitted and untracked lines, and none of the base's later ones" do
    project.git("checkout", "main")
    project.edit("lib/tax.rb", "net + tax", "tax + net")
    commit(project).git("checkout", "work")
    change_total
    commit(project).edit("lib/shop.rb", "weight + base", "base + weight")
    project.write("lib/né w.rb", "a + b\n")
    expect(listed(project, "--since", "main").keys).to eq(["lib/né w.rb:1", "lib/shop.rb:3", "lib/shop.rb:11"])
  end

  it "follows renames and quoted paths whatever git's configuration" do
    { "diff.noprefix" => "true", "color.ui" => "always", "diff.renames" => "false", "diff.external" => "false" }
      .each { |key, value| project.git("config", key, value) }
    project.git("mv", "lib/shop.rb", "lib/sh\"ö p.rb")
    change_total(project, "lib/sh\"ö p.rb")
    project.write("lib/logo.png", "\x89PNG\0\1")
    expect(listed(commit(project), "--since", "main").keys).to eq(["lib/sh\"ö p.rb:3"])
  end

  it "takes only the app's own lines when it is in a subfolder" do
    repository = commit(shop(Shop::FILES.transform_keys { |file| "apps/shop/#{file}" }))
    repository.edit("lib/tax.rb", "net + tax", "tax + net")
    change_total(repository, "apps/shop/lib/shop.rb")
    expect(listed(repository, "--since", "HEAD", chdir: "apps/shop").keys).to eq(["lib/shop.rb:3"])
    expect(listed(repository, "--in-diff", "-", chdir: "apps/shop", stdin: repository.git("diff")).keys)
      .to eq(["lib/shop.rb:3"])
  end

  it "takes the same lines in a hook, where GIT_DIR is set" do
    repository = commit(shop(Shop::FILES.transform_keys { |file| "apps/shop/#{file}" }))
    change_total(repository, "apps/shop/lib/shop.rb")
    env = { "GIT_DIR" => repository.path(".git"), "GIT_INDEX_FILE" => ".git/index" }
    expect(listed(repository, "--since", "HEAD", chdir: "apps/shop", env: env).keys).to eq(["lib/shop.rb:3"])
  end

  it "looks through symlinks, to folders and to files" do
    project.git("mv", "lib", "src")
    File.symlink("src", project.path("lib"))
    project.write("shared/sum.rb", "a + b\nc + d\n")
    File.symlink("../shared/sum.rb", project.path("src/sum.rb"))
    commit(project)
    change_total
    project.edit("shared/sum.rb", "c + d", "d + c")
    project.write("src/new.rb", "a + b\n")
    expect(listed(project, "--since", "HEAD").keys).to eq(%w[lib/new.rb:1 lib/shop.rb:3 lib/sum.rb:2])
  end

  it "looks into a submodule, which is all new until the base has it" do
    part = commit(project_with("sum.rb" => "a + b\nc + d\n"))
    project.git("-c", "protocol.file.allow=always", "submodule", "add", part.root, "lib/part")
    commit(project).edit("lib/part/sum.rb", "c + d", "d + c")
    expect(listed(project, "--since", "HEAD").keys).to eq(%w[lib/part/sum.rb:2])
    expect(listed(project, "--since", "main").keys).to eq(%w[lib/part/sum.rb:1 lib/part/sum.rb:2])
  end

  it "does not pass a change whose only source does not parse" do
    project.edit("lib/tax.rb", "net + tax", "net + )")
    expect(project.mutagen("run", "--since", "main")).to be_refused_with("no file could be parsed", "lib/tax.rb")
  end

  it "refuses a word diff" do
    project.write("lib/indented.rb", "  sum = a + b\n")
    commit(project).edit("lib/indented.rb", "a + b", "b + a")
    expect(project.mutagen("run", "--in-diff", "-", stdin: project.git("diff", "--word-diff")))
      .to be_refused_with("--word-diff")
  end

  it "reads a diff from a file, within the targets" do
    change_total
    project.edit("lib/tax.rb", "net + tax", "tax + net")
    project.write("change.diff", project.git("diff"))
    expect(listed(project, "lib/tax.rb", "--in-diff", "change.diff").keys).to eq(["lib/tax.rb:2"])
  end

  it "passes without booting when no mutant changed" do
    project.write("spec/shop_spec.rb", "raise 'booted'")
    commit(project).edit("lib/shop.rb", "module Shop", "# Prices.\nmodule Shop")
    result = project.mutagen("run", "--since", "HEAD")
    expect(result).to exit_with(0)
    expect(result.stdout).to include("no mutants")
  end

  it "says how to fetch the merge base that a shallow clone lacks, and that works" do
    change_total
    commit(project)
    project.git("clone", "--depth", "1", "--branch", "work", "file://#{project.root}", "clone")
    since = -> { project.mutagen("list", "--since", "origin/main", chdir: "clone") }
    expect(since.call).to be_refused_with("fetch-depth: 0")
    project.git("-C", "clone", "fetch", "--depth", "1", "origin", "main:refs/remotes/origin/main")
    expect(since.call).to be_refused_with("no merge base", "fetch-depth: 0")
    project.run("sh", "-c", since.call.stderr[/`(git fetch.*?)`/, 1], chdir: "clone")
    expect(listed(project, "--since", "origin/main", chdir: "clone").keys).to eq(["lib/shop.rb:3"])
  end

  it "refuses an unknown ref, a folder outside git, and text that is not a diff" do
    expect(project.mutagen("list", "--since", "mian")).to be_refused_with("no commit `mian`")
    expect(shop.mutagen("list", "--since", "main")).to be_refused_with("not a git repository")
    expect(project.mutagen("list", "--in-diff", "lib/tax.rb")).to be_refused_with("not a whole unified diff")
  end
end
