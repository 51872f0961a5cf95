# frozen_string_literal: true

require_relative "../../lib/mutagen"

RSpec.describe "mistakes with `mutagen trace`" do
  include InProcess
  include Shop

  it "refuses to trace with the cache turned off" do
    expect(call(shop(".mutagen.yml" => "incremental: false\n"), "trace")).to be_refused_with("`incremental: false`")
  end

  it "refuses a target, a flag that selects mutants, and a cache that it cannot write" do
    expect(call(shop, "trace", "lib")).to be_refused_with("takes no arguments")
    expect(call(shop, "trace", "--since", "main")).to be_refused_with("--since does not apply")
    expect(call(shop, "trace", "--cache-path", "lib")).to be_refused_with("cannot write lib")
  end
end
