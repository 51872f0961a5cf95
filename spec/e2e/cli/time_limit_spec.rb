# frozen_string_literal: true

# Each project blocks for ever somewhere, so a command that ends at all was ended by its limit.
RSpec.describe "--time-limit", :aggregate_failures do
  include Shop

  let(:config) { "#{Shop::FILES[".mutagen.yml"]}minimum_timeout: 3600\nboot_timeout: 3600\n" }
  let(:project) { shop(".mutagen.yml" => config) }

  def block_on_the_discount_mutant
    project.edit("spec/shop_spec.rb", "expect(Shop.discounted(6, 0)).to eq(6)", "sleep if Shop.discounted(6, 1) != 5")
  end

  { "a boot" => "sleep\n", "an unmutated test" => "RSpec.configure { |config| config.before { sleep } }\n" }
    .each do |what, code|
    it "ends #{what} that never would, and fails for want of a verdict" do
      project.write("spec/shop_spec.rb", code + project.read("spec/shop_spec.rb"))
      result = project.mutagen("run", "--time-limit", "4s", "--fail-under", 0)

      expect(result).to exit_with(1)
      expect(result.stdout).to include("before any verdict", "4 of 4 mutants not judged")
      expect(result.verdicts.values).to eq ["Pending"] * 4
    end
  end

  it "gates on the mutants judged, and keeps their verdicts for the next run" do
    block_on_the_discount_mutant
    project.mutagen("run", "lib/tax.rb")
    project.write(".mutagen.yml", "#{config}time_limit: 5\n")
    result = project.mutagen("run", "--fail-under", 50)
    left = result.verdicts.values.count("Pending")

    expect(result).to exit_with(0)
    expect(by_place(result.report)).to include("lib/tax.rb:2" => "Killed", "lib/shop.rb:7" => "Pending")
    expect(result.stdout).to include("The time limit left #{left} of 4 mutants not judged")
    expect(project.mutagen("run", "--time-limit", 1).report["mutagen"]).to include("reused" => 4 - left)
    expect(project.mutagen("merge", "mutagen-results/report.json", "--fail-under", 50))
      .to exit_with(0).and have_attributes(stdout: including("#{left} of 4 mutants not judged"))
    expect(project.mutagen("baseline").stderr).to include("judged only some mutants")
  end

  it "changes nothing in a run that ends in time" do
    result = project.mutagen("run", "--time-limit", "1h30m")

    expect(by_place(result.report)).to eq Shop::VERDICTS
    expect(result.report["mutagen"]).not_to include("outOfTime")
    expect(result.output).not_to include("time limit")
  end
end
