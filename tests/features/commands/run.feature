Feature: A run
  Mutagen edits the code, and reports the edits that no test notices.

  Background:
    Given a shop whose tests check totals and tax, barely check discounts, and never call shipping

  Scenario: Each mutant gets a verdict, and a survivor is explained
    When I run `mutagen run`
    Then the verdicts are:
      | lib/shop.rb:3  | Killed     |
      | lib/shop.rb:7  | Survived   |
      | lib/shop.rb:11 | NoCoverage |
      | lib/tax.rb:2   | Killed     |
    And it prints "price + discount"
    And it prints "Mutation score: 50.0%"
    And "mutagen-results/report.html" exists
    And the project's own files are unchanged

  Scenario: A better test kills the survivor
    Given I have run `mutagen run`
    When I add a test that expects `Shop.discounted(6, 2)` to be 4
    And I run `mutagen run lib/shop.rb:7`
    Then the verdicts are:
      | lib/shop.rb:7 | Killed |
    And the exit status is 0

  Scenario: A suite that fails with no mutant judges nothing
    When I add a test that expects `Shop.total(6, 2)` to be 13
    And I run `mutagen run`
    Then the exit status is 3
    And it prints "Shop.total(6, 2) is 13"
