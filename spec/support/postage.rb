# frozen_string_literal: true

# A project of one comparison, whose two mutants tell which tests ran: a test of 20 and 21 grams kills both.
module Postage
  SOURCE = { "lib/postage.rb" => "module Postage\n  def self.for(grams) = grams > 20 ? 2 : 1\nend\n" }.freeze
  ROUGH = "assert_equal(1, Postage.for(5))"
  EXACT = "assert_equal([1, 2], [Postage.for(20), Postage.for(21)])"

  def postage(files) = project_with(SOURCE.merge(files))

  def minitest(name, body, head: "require 'minitest/autorun'\nrequire 'postage'")
    "#{head}\nclass #{name}Test < Minitest::Test\n  def test_it = #{body}\nend\n"
  end

  # CI gives each Ruby another job count.
  def judge(project, *flags, **options)
    project.mutagen("run", "--operator", "comparison", "--jobs", Hazard::JOBS.last, *flags, **options)
  end

  def edge(result) = mutant("grams > 20", "grams >= 20", result)
end
