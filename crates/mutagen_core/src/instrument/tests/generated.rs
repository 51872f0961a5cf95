//! Random programs, written with as few parentheses as Ruby allows so that precedence and local variables matter.

use fastrand::Rng;

const NAMES: [&str; 4] = ["a", "b", "c", "d"];

/// `□` stands for an expression, `◇` for a condition, `▤` for statements and `§` for a name.
const EXPRESSIONS: [&str; 29] = [
    "□ + □",
    "□ - □",
    "□ * □",
    "□ +\n□",
    "-(□)",
    "(□)",
    "(§ = □)",
    "(§ ||= □)",
    "(◇ ? □ : □)",
    "(◇ and □ or □)",
    "log(□)",
    "here(□)",
    "(log □, □)",
    "[□, □].sum",
    "[□,\n□ # why\n].max",
    "[□].map { |§| □ }.first",
    "[□].map do |x|\n▤\n□ + x\nend.first",
    "[□].sum { _1 + 1 }",
    "{ k: □, \"l\": □ }[:k]",
    "\"x#{□}\".size",
    "%w[p q].size",
    "<<~A.size",
    "(if ◇ then □ elsif ◇ then □ else □ end)",
    "(case □\nwhen 0, 1 then □\nelse □\nend)",
    "(case [□]\nin [0] then □\nin [§] if ◇ then □\nelse □\nend)",
    "begin\n▤\n□\nrescue ZeroDivisionError\n□\nensure\n▤\nend",
    "(1 / □ rescue □)",
    "->(§ = □) { □ }.call",
    "§",
];
const LEAVES: [&str; 8] = ["§", "§", "§", "0", "1", "2", "-1", "(defined?(§) ? 1 : 2)"];
const CONDITIONS: [&str; 12] = [
    "□ < □",
    "□ >= □",
    "□ == □",
    "◇ && ◇",
    "◇ ||\n◇",
    "!(◇)",
    "(§ = □)",
    "(§ = □) > 1",
    "/(?<§>1)/ =~ \"#{□}\"",
    "(□).even?",
    "true",
    "false",
];
const STATEMENTS: [&str; 16] = [
    "▤\n▤",
    "▤; ▤",
    "§ = □",
    "§ += □",
    "§, § = □, □",
    "log □",
    "log □, □",
    "log(□) if ◇",
    "§ = □ unless ◇",
    "if ◇\n▤\nelse\n▤\nend",
    "unless ◇ then ▤ end",
    "◇ or return □",
    "iterations = 0\nwhile (iterations += 1) < 3\nnext if ◇\n▤\nend",
    "2.times do\n▤\nbreak if ◇\nend",
    "begin\n▤\nend while false",
    "@value = □",
];

pub fn program(seed: u64) -> String {
    let mut writer = Writer { random: Rng::with_seed(seed), text: String::new() };
    // Each name is also a method, so a lost assignment changes a value instead of ending the program.
    writer.text.push_str("def a = 3\ndef b = 5\ndef c = 7\ndef run(d)\n");
    writer.expand("▤\n▤\nlog(§, §)\nend\nlog(run(0), run(2), @value)\n", 3);
    let with_heredoc_bodies =
        |line: &str| format!("{line}\n{}", "  text #{1 + 1}\nA\n".repeat(line.matches("<<~A").count()));
    writer.text.lines().map(with_heredoc_bodies).collect()
}

struct Writer {
    random: Rng,
    text: String,
}

impl Writer {
    fn expand(&mut self, template: &str, depth: usize) {
        for character in template.chars() {
            match character {
                '□' => self.choose(&EXPRESSIONS, &LEAVES, depth),
                '◇' => self.choose(&CONDITIONS, &["§ > 2"], depth),
                '▤' => self.choose(&STATEMENTS, &["log §", "§ = 4"], depth),
                '§' => self.choose(&NAMES, &NAMES, depth),
                _ => self.text.push(character),
            }
        }
    }

    fn choose(&mut self, templates: &[&str], leaves: &[&str], depth: usize) {
        let choices = if depth == 0 { leaves } else { templates };
        let template = choices[self.random.usize(..choices.len())];
        self.expand(template, depth.saturating_sub(1));
    }
}
