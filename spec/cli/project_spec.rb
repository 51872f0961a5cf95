# frozen_string_literal: true

require_relative "../../lib/mutagen"

RSpec.describe Mutagen::Project do
  include InProcess

  def project(*files, **settings)
    root = project_with(files.to_h { |file| [file, ""] }).root
    described_class.new(Mutagen::Settings.new(settings), root: root)
  end

  it "leaves out Rails' assets only in an app or an engine, and only by default" do
    files = %w[app/assets/a.rb app/models/b.rb lib/node_modules/c.rb lib/templates/d.rb]
    expect(project(*files).source_paths).to eq(files.values_at(0, 1, 3))
    expect(project(*files, "config/environment.rb").source_paths).to eq(files.values_at(1))
    expect(project(*files, "spec/dummy/config/environment.rb").source_paths).to eq(files.values_at(1))
    expect(project(*files, "config/environment.rb", exclude: %w[./app/models/]).source_paths)
      .to eq(files.values_at(0, 2, 3))
  end

  it "takes another extension only from a pattern that names it" do
    files = %w[lib/a.rb lib/b.rake lib/deep/c.rb lib/deep/d.rake]
    expect(project(*files, include: %w[lib/*]).source_paths).to eq(%w[lib/a.rb lib/deep/c.rb])
    expect(project(*files, include: %w[lib/*.rake]).source_paths).to eq(%w[lib/b.rake])
  end

  it "takes no source from outside its folder" do
    expect(project("lib/a.rb", "../other/b.rb", include: %w[lib ../other]).source_paths).to eq(%w[lib/a.rb])
  end

  it "knows a folder by a symlink to it" do
    shop = project("lib/a.rb")
    File.symlink(shop.root, link = shop.path("../link"))
    expect(shop.relative("#{link}/lib/a.rb")).to eq("lib/a.rb")
  end

  it "counts neither vendored code nor a dummy app as its own" do
    shop = project(*%w[tools/a.rb vendor/b.rb tmp/c.rb test/a_test.rb test/dummy/d.rb spec/tmp/e.rb spec/f.rb])
    expect(shop.ruby_paths & %w[tools/a.rb vendor/b.rb tmp/c.rb]).to eq(%w[tools/a.rb])
    expect(shop.test_paths).to eq(%w[spec/f.rb test/a_test.rb])
  end

  it "takes a Rails app's tests from DEFAULT_TEST" do
    shop = project(*%w[config/environment.rb test/a_test.rb packs/b/test/b_test.rb packs/c/test/c_test.rb])
    choice = { "DEFAULT_TEST" => "{test,packs}/**/*_test.rb", "DEFAULT_TEST_EXCLUDE" => "packs/c/**/*" }
    expect(with_environment(choice) { described_class::TestSuite.new(shop, Mutagen::Settings.new).files })
      .to eq(%w[packs/b/test/b_test.rb test/a_test.rb])
  end

  it "takes the Gemfile that Bundler would, unless it is for tools or is Mutagen's" do
    gemfile = lambda do |shop, chosen|
      with_environment("BUNDLE_GEMFILE" => chosen) { shop.gemfile&.delete_prefix("#{shop.root}/") }
    end
    elsewhere, tools = %w[rspec rubocop-rspec].map { project_with("Gemfile" => "gem '#{_1}'").path("Gemfile") }
    expect(gemfile.call(project("Gemfile", "gemfiles/old.gemfile"), "gemfiles/old.gemfile"))
      .to eq("gemfiles/old.gemfile")
    expect(gemfile.call(project("Gemfile", "gems.rb"), nil)).to eq("gems.rb")
    expect(gemfile.call(project("Gemfile"), elsewhere)).to eq(elsewhere)
    expect([gemfile.call(project("Gemfile"), tools), gemfile.call(project, tools)]).to eq(["Gemfile", tools])
    expect(gemfile.call(project, File.join(TempProject::CHECKOUT, "Gemfile"))).to be_nil
  end

  it "looks for a Gemfile in the folders above, as far as the top of its repository" do
    outer = project_with("Gemfile" => "gem 'rspec'", "web/a.rb" => "", "vendored/.git" => "",
                         "tools/Gemfile" => "gem 'rubocop'", "tools/one/a.rb" => "")
    gemfile = ->(folder) { described_class.new(Mutagen::Settings.new, root: outer.path(folder)).gemfile }
    expect(with_environment("BUNDLE_GEMFILE" => nil) { %w[web vendored tools/one].map(&gemfile) })
      .to eq([outer.path("Gemfile"), nil, nil])
  end

  it "knows its folder within a repository" do
    repository = project_with(".git" => "", "apps/shop/lib/a.rb" => "")
    prefix = ->(folder) { described_class.new(Mutagen::Settings.new, root: repository.path(folder)).git.prefix }
    expect(%w[. apps/shop ..].map(&prefix)).to eq(["", "apps/shop/", ""])
  end
end
