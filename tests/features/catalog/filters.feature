Feature: Filters
  What nobody should test is left out, and stays in the catalog with the reason.

  Scenario: Logging is left out, and the code beside it is not
    When Mutagen reads:
      """
      total = net + tax
      logger.info("total: #{total}") if verbose?
      """
    Then the mutants left out are on lines "2"
    And the mutants kept are on lines "1"
    And each reason contains "`logging` filter"

  Scenario: A filter can be switched off
    Given the filter "logging" is off
    When Mutagen reads `logger.info("paid")`
    Then the mutants kept are on lines "1"

  Scenario: A misspelt filter is refused
    Given the filter "loging" is off
    When Mutagen reads `a + b`
    Then it refuses, saying "Did you mean `logging`?"

  Scenario: A call can be skipped
    Given skip_calls lists "StatsD.*"
    When Mutagen reads:
      """
      StatsD.increment("orders")
      queue.push("orders")
      """
    Then the mutants left out are on lines "1"
    And each reason contains "skip_calls lists `StatsD.*`"

  Scenario: A subject can be skipped
    Given skip_subjects lists "Order#dump"
    When Mutagen reads:
      """
      class Order
        def dump = 1
        def total = 2
      end
      """
    Then the mutants left out are on lines "2"

  Scenario: A pattern that is not valid is refused
    Given skip_subjects lists "/(/"
    When Mutagen reads `a + b`
    Then it refuses, saying "`/(/` in skip_subjects is not a valid pattern"
