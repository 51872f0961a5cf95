Feature: Operators
  Each operator makes small edits that a good test would notice.

  Scenario Outline: The base operators
    Given the operators "<operator>"
    When Mutagen reads `<code>`
    Then the mutants are `<mutants>`

    Examples:
      | operator    | code      | mutants                        |
      | arithmetic  | net + tax | net - tax                      |
      | comparison  | age >= 18 | age > 18 ;; age <= 18          |
      | boolean     | a and b   | a or b                         |
      | conditional | go if ok? | go if true ;; go if false      |
      | literal     | f(0, [])  | f(1, []) ;; f(0, [nil])        |

  Scenario: An edit keeps the shape of the expression around it
    Given the operators "boolean"
    When Mutagen reads `a || b || c`
    Then the mutants are `(a || b) && c ;; a && b || c`

  Scenario: An opt-in operator runs only when it is named
    When Mutagen reads `user&.name`
    Then there are no mutants
    Given the operators "default,safe_navigation"
    When Mutagen reads `user&.name`
    Then the mutants are `user.name`

  Scenario: The rails operator is on in Rails apps alone
    When Mutagen reads `order.save!`
    Then there are no mutants
    Given a Rails app
    When Mutagen reads `order.save!`
    Then the mutants are `order.save`

  Scenario: Two operators that write the same program give one mutant
    When Mutagen reads `def open? = true`
    Then the mutants are `def open? = false`

  Scenario: A misspelt operator is refused
    Given the operators "arithmatic"
    When Mutagen reads `a + b`
    Then it refuses, saying "unknown operator `arithmatic`. Did you mean `arithmetic`?"

  Scenario: A file that does not parse is named, with the cause
    When Mutagen reads `total = )`
    Then the file is reported as unparsed, with "syntax error at line 1, column 9"
