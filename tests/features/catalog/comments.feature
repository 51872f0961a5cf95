Feature: Disable comments
  A comment leaves out a line, a method or a region.

  Scenario: A line, with a reason
    When Mutagen reads:
      """
      sleep 5 # mutagen:disable -- only paces the requests
      sleep 6
      """
    Then the mutants left out are on lines "1"
    And each reason contains "comment at line 1: only paces the requests"

  Scenario: A reason needs no mark before it
    When Mutagen reads `sleep 5 # mutagen:disable literal paces the requests`
    Then each reason contains ": paces the requests"

  Scenario: Only the operators named
    When Mutagen reads `a + 1 > b # mutagen:disable arithmetic, literal`
    Then the mutants kept are `a + 1 >= b # mutagen:disable arithmetic, literal ;; a + 1 < b # mutagen:disable arithmetic, literal`

  Scenario: A method, from above it or from its first line
    When Mutagen reads:
      """
      # mutagen:disable
      # Says hello.
      sig { returns(String) }
      private def a
        "hello"
      end
      def b # mutagen:disable
        2
      end
      def c
        3
      end
      """
    Then the mutants kept are on lines "11"

  Scenario: A region, which may hold several methods
    When Mutagen reads:
      """
      A = 1
      # mutagen:disable
      def b = 2
      def c = 3
      # mutagen:enable
      D = 4
      """
    Then the mutants left out are on lines "3, 4"

  Scenario: One operator comes back within a region
    When Mutagen reads:
      """
      # mutagen:disable
      A = 1
      # mutagen:enable literal
      B = 2
      C = a + b
      """
    Then the mutants kept are on lines "4"

  Scenario: Without an enable, a comment in a method ends with the method
    When Mutagen reads:
      """
      def a
        b = 1
        # mutagen:disable
        b + 2
      end
      C = 3
      """
    Then the mutants left out are on lines "4"

  Scenario: A comment on the first statement leaves the whole body's mutant alone
    Given the operators "body"
    When Mutagen reads:
      """
      def a
        b # mutagen:disable
        c
      end
      """
    Then the mutants kept are on lines "2"

  Scenario: A string that looks like a comment is only a string
    When Mutagen reads `help = "# mutagen:disable"`
    Then the mutants kept are on lines "1"

  Scenario: A misspelt operator is refused, with its place
    When Mutagen reads `a + b # mutagen:disable arithmatic`
    Then it refuses, saying "order.rb:1: the mutagen comment names an unknown operator `arithmatic`"
