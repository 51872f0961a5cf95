Feature: Ids and subjects
  Baselines, shards and the cache know a mutant by its id.

  Scenario: Ids survive edits elsewhere, new indentation and other operators
    Given the operators "arithmetic,literal"
    When Mutagen reads:
      """
      LIMIT = 10
      def total
        net + tax
      end
      """
    And I note the ids
    Given the operators "all"
    When Mutagen reads:
      """
      # Prices.
      FLOOR = 10
      LIMIT = 10
      def gross = net + tax
      def total
          check(fee + tip)
          net+tax # at last
      end
      """
    Then the noted ids are on lines "3, 7"

  Scenario: Equal expressions in one method have different ids
    Given the operators "comparison"
    When Mutagen reads `def twice = [a > b, a > b]`
    Then there are 4 different ids

  Scenario Outline: A mutant belongs to a subject
    Given the operators "literal"
    When Mutagen reads `<code>`
    Then the subject is "<subject>"

    Examples:
      | code                                                    | subject           |
      | LIMIT = 1                                               | main              |
      | module Shop; class Order; LIMIT = 1; end; end           | Shop::Order       |
      | class Shop::Order; def total(tax = 1) = tax; end        | Shop::Order#total |
      | class Order; def self.find = 1; end                     | Order.find        |
      | class Order; class << self; def find = 1; end; end      | Order.find        |
      | class Order; define_method(:total) { 1 }; end           | Order#total       |
      | module Paid; class_methods { def find = 1 }; end        | Paid.find         |
      | Point = Struct.new(:x) { def norm = 1 }                 | Point#norm        |
      | module Shop; class ::Order; def total = 1; end; end     | Order#total       |
