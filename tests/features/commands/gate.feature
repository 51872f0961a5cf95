Feature: The gate
  The exit status says whether the tests are good enough.

  Background:
    Given a shop whose tests check totals and tax, barely check discounts, and never call shipping

  Scenario Outline: The score is held against a minimum
    When I run `mutagen run <flags>`
    Then the exit status is <status>

    Examples: Two of four mutants are caught, and two of the three that tests reach
      | flags                           | status |
      | --fail-under 50                 | 0      |
      | --fail-under 51                 | 1      |
      | --fail-under 66 --score covered | 0      |

  Scenario: A baseline accepts today's survivors, and no new one
    When I run `mutagen run`
    Then the exit status is 1
    When I run `mutagen baseline`
    And I run `mutagen run`
    Then the exit status is 0
    When I change "gross(6, 2)).to eq(8)" to "gross(6, 0)).to eq(6)" in "spec/shop_spec.rb"
    And I run `mutagen run --fail-under 0`
    Then the exit status is 1
    And it prints "lib/tax.rb:2"
