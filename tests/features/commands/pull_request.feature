Feature: A pull request
  With --since, only the lines that a branch changed are judged.

  Background:
    Given a shop whose tests check totals and tax, barely check discounts, and never call shipping
    And it is committed on "main", and I am on a new branch "work"

  Scenario: The branch answers for its own lines, not for later commits on main
    When I commit "net + tax" as "tax + net" in "lib/tax.rb" on "work"
    And I commit "weight + base" as "base + weight" in "lib/shop.rb" on "main"
    And I run `mutagen run --since main`
    Then the verdicts are:
      | lib/tax.rb:2 | Killed |
    And the exit status is 0

  Scenario: A survivor on a changed line fails the job, and is annotated
    When I commit "price - discount" as "price - discount.abs" in "lib/shop.rb" on "work"
    And GitHub Actions runs `mutagen run --since main`
    Then the verdicts are:
      | lib/shop.rb:7 | Survived |
    And it prints "file=lib/shop.rb,line=7"
    And the exit status is 1

  Scenario: A change with no mutants passes
    When I commit "multiplies" as "gives the total" in "spec/shop_spec.rb" on "work"
    And I run `mutagen run --since main`
    Then there are no verdicts
    And the exit status is 0
