# frozen_string_literal: true

RSpec.describe "the checks of signatures" do
  let(:source) { <<~RUBY }
    module Shop
      LIMIT = 3
      Line = Struct.new(:price)

      class Till
        attr_reader :float

        def self.open_at(hour) = hour
        def total(price, count = 1, tax: 0) = (price * count) + tax
        def label = :till

        private

        def count_up = nil
      end
    end
  RUBY
  let(:signature) { <<~RBS }
    module Shop
      LIMIT: Integer

      class Line
        attr_accessor price: Integer
      end

      class Till
        attr_reader float: Integer?

        def self.open_at: (Integer hour) -> Integer
        def total: (Integer price, ?Integer count, ?tax: Integer) -> Integer
        def label: () -> String
      end
    end
  RBS
  let(:project) { project_with("lib/shop.rb" => source, "sig/shop.rbs" => signature) }

  describe "bin/check-signatures" do
    def check = project.run(RbConfig.ruby, "#{TempProject::CHECKOUT}/bin/check-signatures", project.root)

    it "passes on signatures that match, and does not start a script" do
      project.write("lib/main.rb", "abort self.class.name")
      project.write("sig/main.rbs", "")

      expect(check).to exit_with(0)
    end

    it "names each thing that only one side has, and each method whose parameters differ" do
      project.edit("sig/shop.rbs", "LIMIT: Integer", "FLOOR: Integer\nclass Safe\nend")
      project.edit("sig/shop.rbs", "attr_reader float: Integer?", "attr_accessor float: Integer?")
      project.edit("sig/shop.rbs", "def label: () -> String", "def open: () -> void\ndef count_up: () -> nil")
      project.edit("sig/shop.rbs", "(Integer hour)", "(Integer hour, Integer minute)")
      project.edit("sig/shop.rbs", "?tax:", "?vat:")
      project.edit("lib/shop.rb", "new(:price)", "new(:price)\nclass Drawer; end")
      result = check

      expect(result).to exit_with(1)
      expect(result.stderr.lines(chomp: true).grep(/\AShop/)).to contain_exactly(
        *%w[FLOOR Safe Till#float= Till#open].map { "Shop::#{_1} has a signature, but is not defined" },
        *%w[LIMIT Drawer Till#label].map { "Shop::#{_1} has no signature" },
        "Shop::Till#count_up is private, but its signature is public",
        "Shop::Till.open_at takes (1 positional), but its signature says (2 positional)",
        "Shop::Till#total takes (1..2 positional, ?tax:), but its signature says (1..2 positional, ?vat:)"
      )
    end

    it "refuses a source file with no file of signatures" do
      project.write("lib/shop/extra.rb", "")

      expect(check).to exit_with(1).and have_attributes(stderr: %r{lib/shop/extra.rb has no sig/shop/extra.rbs})
    end
  end

  describe TypeChecker do
    it "fails the examples with a wrong argument or result, even a rescued one" do
      project.write("spec/shop_spec.rb", <<~RUBY)
        require "#{TempProject::CHECKOUT}/spec/support/type_checker"
        TypeChecker.watch(RSpec.configuration, "sig")
        require "shop"

        RSpec.describe Shop::Till do
          it("is right") { subject.total(2, tax: 1) }
          it("has a wrong argument") { Shop::Line.new.price = "2" }
          it("hides a wrong result") { expect { subject.label }.to raise_error(Exception) }
        end
      RUBY
      result = project.run(RbConfig.ruby, Gem.bin_path("rspec-core", "rspec"))

      expect(result.stdout).to include("3 examples, 2 failures", "ArgumentTypeError", "ReturnTypeError")
    end
  end
end
