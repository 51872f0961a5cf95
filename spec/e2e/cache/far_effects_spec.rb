# frozen_string_literal: true

RSpec.describe "An edit whose effect reaches tests that never name it" do
  # The cart takes ten items. Once it takes twenty, `<` for `<=` survives.
  def cart(limit, files)
    TempProject.new(nil, {
      ".rspec" => "--require shop\n",
      "lib/shop.rb" => "Dir[File.join(__dir__, 'shop/*.rb')].sort.each { |file| require file }\n",
      "lib/shop/cart.rb" => "class Cart\n  def fits?(count)\n    count <= #{limit}\n  end\nend\n",
      "spec/cart_spec.rb" => <<~RUBY
        RSpec.describe Cart do
          it("takes one") { expect(Cart.new.fits?(1)).to be true }
          it("takes ten") { expect(Cart.new.fits?(10)).to be true }
        end
      RUBY
    }.merge(files))
  end

  def boundary(project) = mutant("count <=", "count <", project.mutagen("run", "lib/shop/cart.rb:3"))

  def expect_a_new_verdict(project)
    expect(boundary(project)).to be_judged("Killed")
    yield project
    expect(boundary(project)).to be_judged("Survived")
  end

  def policy(*lines) = { "lib/shop/policy.rb" => "class Policy\n#{lines.join("\n")}\nDEFAULT = new\nend\n" }

  let(:slow) { { "spec/slow_spec.rb" => "RSpec.describe('time') { it('passes') { sleep 3 } }\n" } }
  let(:with_default) { policy("attr_reader :limit", "LIMIT = 10", "def initialize(limit = LIMIT) = @limit = limit") }
  let(:shelves) do
    racks = "  module Racks\n    class Top < Shelf; end\n  end\n"
    { "lib/shop/base.rb" => "module Shop\n  class Shelf; end\n#{racks}end\n" }
  end

  it "is followed from a default argument into an object that was built at load" do
    project = cart("Policy::DEFAULT.limit", with_default)
    expect_a_new_verdict(project) { _1.edit("lib/shop/policy.rb", "limit = LIMIT", "limit = 20") }
  end

  it "is followed from a constant into such an object, when the class changes too" do
    project = cart("Policy::DEFAULT.limit", policy("attr_reader :limit", "N = 10", "def initialize = @limit = N"))
    expect_a_new_verdict(project) { _1.edit("lib/shop/policy.rb", ":limit\nN = 10", ":limit, :title\nN = 20") }
  end

  it "is killed by those tests when it is a mutant" do
    result = cart("Policy::DEFAULT.limit", with_default.merge(slow)).mutagen("run", "lib/shop/policy.rb:3",
                                                                             "--operator", "all")
    expect(mutant("LIMIT = 10", "LIMIT = 0", result)).to be_judged("Killed")
  end

  ["Shop::Shelf.subclasses", "Shop::Racks.constants"].each do |list|
    it "is followed from a new class into #{list}" do
      low = "module Shop\n  module Racks\n    class LowRack < Shelf; end\n  end\nend\n"
      expect_a_new_verdict(cart("#{list}.size * 10", shelves)) { _1.write("lib/shop/low.rb", low) }
    end
  end

  it "is followed from a test's own subclass" do
    fake = "class FakeTest < Object\n  class Fake < Shop::Shelf; end\nend\n"
    expect_a_new_verdict(cart("Shop::Shelf.subclasses.size * 10", shelves)) { _1.write("spec/fake_spec.rb", fake) }
  end

  it "is followed from a macro, through the methods that it calls, into a registry" do
    project = cart("Registry.all.sum", "lib/shop/base.rb" => <<~RUBY, "lib/shop/rack.rb" => <<~RACK)
      module Registry
        def self.all = @all ||= []
        def self.add(room) = all << room
      end
      class Shelf
        def self.holds(room) = Registry.add(room)
      end
    RUBY
      class Rack < Shelf
        holds 10
      end
    RACK
    expect_a_new_verdict(project) { _1.edit("lib/shop/rack.rb", "holds 10", "holds 10\n  holds 11") }
  end

  describe "from a module that a class comes to include" do
    let(:plans) { { "lib/shop/plans.rb" => <<~RUBY } }
      module Roomy
        LIMIT = 20
        def limit = 20
      end
      class Basic
        LIMIT = 10
        def limit = 10
      end
      class Team < Basic
      end
    RUBY

    def make_roomy(project) = project.edit("lib/shop/plans.rb", "< Basic", "< Basic\n  include Roomy")

    it("is followed to its constants") { expect_a_new_verdict(cart("Team::LIMIT", plans)) { make_roomy(_1) } }

    it "is followed to the tests that share a class which only the first of them looked up" do
      factory = { "lib/shop/plan.rb" => "def plan = ($plan ||= Object.const_get('team'.capitalize)).new\n" }
      expect_a_new_verdict(cart("plan.limit", plans.merge(factory, slow))) { make_roomy(_1) }
    end
  end

  it "counts in the first round, when only a test file that is not likely requires it" do
    others = Array.new(120) { |number| "it('#{number}') {}\n" }.join
    project = cart("limit", "lib/shop/limit.rb" => "class Cart\n  def limit = 10\nend\n",
                            "lib/roomy.rb" => "Cart.prepend(Module.new { def limit = 20 })\n",
                            "spec/other_spec.rb" => "require 'roomy'\nRSpec.describe('others') do\n#{others}end\n")
    expect(boundary(project)).to be_judged("Survived")
  end
end
