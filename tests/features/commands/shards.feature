Feature: Shards and merge
  Machines share a run, and merge gives the report that one run would have given.

  Background:
    Given a shop whose tests check totals and tax, barely check discounts, and never call shipping
    And I have run `mutagen run --shard 1/2 --fail-under 0`

  Scenario: The shards merge to the whole report, which is gated once
    When I run `mutagen run --shard 2/2 --fail-under 0`
    Then the exit status is 0
    When I run `mutagen merge mutagen-results`
    Then the verdicts are:
      | lib/shop.rb:3  | Killed     |
      | lib/shop.rb:7  | Survived   |
      | lib/shop.rb:11 | NoCoverage |
      | lib/tax.rb:2   | Killed     |
    And the exit status is 1

  Scenario: A missing shard is refused
    When I run `mutagen merge mutagen-results`
    Then the exit status is 2
    And it prints "2/2"

  Scenario: A shard of other code is refused
    When I change "net + tax" to "tax + net" in "lib/tax.rb"
    And I run `mutagen run --shard 2/2 --fail-under 0`
    And I run `mutagen merge mutagen-results`
    Then the exit status is 2
    And it prints "lib/tax.rb"
