# frozen_string_literal: true

# A tiny project for the specs of the command line. With the arithmetic operator it has one mutant on each of the
# lines 3 (killed), 7 (survives) and 11 (no coverage) of lib/shop.rb, and one in lib/tax.rb (killed).
module Shop
  FILES = {
    ".mutagen.yml" => "mutators:\n  enabled: [arithmetic]\nparallel: 1\n",
    "lib/shop.rb" => <<~RUBY,
      module Shop
        def self.total(price, count)
          price * count
        end

        def self.discounted(price, discount)
          price - discount
        end

        def self.shipping(weight, base)
          weight + base
        end
      end
    RUBY
    "lib/tax.rb" => <<~RUBY,
      module Tax
        def self.gross(net, tax) = net + tax
      end
    RUBY
    "spec/shop_spec.rb" => <<~RUBY
      require "shop"
      require "tax"

      RSpec.describe Shop do
        it("multiplies") { expect(Shop.total(6, 2)).to eq(12) }
        it("discounts") { expect(Shop.discounted(6, 0)).to eq(6) }
        it("taxes") { expect(Tax.gross(6, 2)).to eq(8) }
      end
    RUBY
  }.freeze

  VERDICTS = {
    "lib/shop.rb:3" => "Killed", "lib/shop.rb:7" => "Survived", "lib/shop.rb:11" => "NoCoverage",
    "lib/tax.rb:2" => "Killed"
  }.freeze

  def shop(files = {}) = project_with(FILES.merge(files))

  # The mutants of a parsed report by `file:line`, each as the value of `key`.
  def by_place(report, key = "status")
    report["files"].flat_map do |file, entry|
      entry["mutants"].map { |mutant| ["#{file}:#{mutant.dig("location", "start", "line")}", mutant[key]] }
    end.to_h
  end

  # The ids that `mutagen list` gives, by `file:line`.
  def listed(project, *arguments, **options)
    result = project.mutagen("list", "--format", "json", *arguments, **options)
    expect(result).to exit_with(0)
    by_place(JSON.parse(result.stdout), "id")
  end

  def commit(project, message = "Change")
    project.git("init", "--initial-branch", "main") unless project.exist?(".git")
    project.git("add", "--all")
    project.git("commit", "--message", message)
    project
  end
end

RSpec::Matchers.define :be_refused_with do |*parts|
  match do |result|
    result.status == 2 && parts.all? { |part| result.stderr.include?(part) } && !result.stderr.match?(/\.rb:\d+:in /)
  end
  failure_message { |result| "expected status 2, no backtrace and #{parts.inspect}, got #{result.inspect}" }
end
