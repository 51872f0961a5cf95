# frozen_string_literal: true

RSpec.describe "The tests that a validation or a callback faces", :aggregate_failures, :debian_only do
  let(:model) do
    <<~RUBY
      require "active_model"

      class Item
        include ActiveModel::Model
        extend ActiveModel::Callbacks
        define_model_callbacks :save
        attr_accessor :name, :size, :stamped

        validates :name, presence: true
        validates :size, presence: true
        before_save :stamp
        after_save :notify

        def save = run_callbacks(:save) { true }
        def stamp = self.stamped = true
        def notify = nil
      end
    RUBY
  end
  # No file is named after the model, and every test uses it.
  let(:tests) do
    <<~RUBY
      require "minitest/autorun"
      require "item"

      class ShelfTest < Minitest::Test
        def test_nameless = refute(Item.new(size: 1).valid?)
        def test_empty = refute(Item.new.valid?)
        def test_stamped = assert(Item.new.tap(&:save).stamped)
        def test_saved = assert(Item.new.save)
        5.times do |size|
          define_method("test_valid_\#{size}") { assert Item.new(name: "Box", size: size).valid? }
          define_method("test_built_\#{size}") { assert_equal size, Item.new(size: size).size }
        end
      end
    RUBY
  end

  def removal_of(declaration, result)
    line = model.lines.index { _1.include?(declaration) } + 1
    result.mutants.find { _1.dig("location", "start", "line") == line && _1["description"].start_with?("removed") }
  end

  it "are those in which it added an error, or was consulted, and they give the whole suite's verdicts" do
    project = project_with("lib/item.rb" => model, "test/shelf_test.rb" => tests, ".mutagen.yml" => "mutators: [rails]")
    judge = ->(mode) { project.mutagen("run", "--no-incremental", "--load-time", mode) }
    result = judge.call("related")

    expect(removal_of("validates :name", result)).to include("status" => "Killed")
    expect(removal_of("validates :size", result)).to include("status" => "Survived", "testsCompleted" => 1)
    expect(removal_of("before_save", result)).to include("status" => "Killed")
    expect(removal_of("after_save", result)).to include("status" => "Survived", "testsCompleted" => 2)
    expect(result).to have_the_verdicts_of(judge.call("all"))
  end
end
