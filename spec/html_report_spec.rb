# frozen_string_literal: true

RSpec.describe "The HTML report" do
  markup = "</script><!-- <img src=x onerror=document.title=1>"
  door = <<~RUBY
    class Door
      # #{markup}
      def open_to?(age)
        ["😀 #{markup}", age >= 18].last
      end

      def knock(times)
        times + 1
      end

      def slam(force)
        force * 2
      end
    end
  RUBY
  files = {
    "lib/door.rb" => door.gsub("\n", "\r\n"),
    "lib/bell.rb" => "class Bell\n  def ring(times)\n    times * 3\n  end\nend\n",
    "spec/door_spec.rb" => <<~RUBY
      require "door"
      require "bell"

      RSpec.describe Door do
        it(#{"admits #{markup}".dump}) { expect([17, 19].map { |age| subject.open_to?(age) }).to eq([false, true]) }
        it("knocks") { subject.knock(2) }
        it("rings") { expect(Bell.new.ring(2)).to eq(6), #{markup.dump} }
      end
    RUBY
  }

  attr_reader :browser

  def page_of(project, *report)
    result = project.mutagen("report", *report, "--format", "html")
    expect(result).to exit_with(0, 1)
    project.write("page.html", result.stdout)
    project.path("page.html")
  end

  def rows = browser.texts("#files tbody td:first-child")
  def search(text) = browser.press("/#{text}")
  def subject_shown = browser.text("#detail h2")
  def box(name) = browser.evaluate("document.querySelector(arguments[0]).getBoundingClientRect().toJSON()", name)
  def scrolled(id) = browser.evaluate("document.getElementById(arguments[0]).scrollTop", id)

  # The page of the same run, after the block has changed its report.
  def visit_altered(fragment = "")
    report = JSON.parse(@project.read("mutagen-results/report.json"))
    yield report, report["files"].values.flat_map { _1["mutants"] }
    browser.visit(page_of(project_with("altered.json" => JSON.generate(report)), "altered.json"), fragment)
  end

  def background = browser.evaluate("getComputedStyle(document.body).backgroundColor")

  before(:context) do
    @project = project_with(files)
    result = @project.mutagen("run", "--matrix", "--operator", "comparison,arithmetic,body")
    expect(result).to exit_with(1)
    @killed = result.mutants.find { _1["file"] == "lib/bell.rb" }.fetch("id")
    @page = page_of(@project)
    @browser = Browser.new
  end

  after(:context) { browser&.close }

  before { browser.visit(@page) }

  after do
    browser.resize
    expect(browser.errors).to be_empty
  end

  it "opens on the score, the methods to start with and the matrix" do
    expect(browser.text("#summary")).to match(/\d%Mutation score.*Failed: the score/)
    expect(browser.texts("#findings a")).to eq(["Door#knock"])
    expect(browser.texts("#matrix .card:last-child li")).to contain_exactly(/door_spec.rb:6 Door knocks/)
  end

  it "sorts files by score, worst first, and then by any column, and steps through them in that order" do
    browser.click("#statuses .Killed")
    expect(rows).to eq(%w[lib/door.rb lib/bell.rb])
    browser.click("#sort-file")
    expect(rows).to eq(%w[lib/bell.rb lib/door.rb])
    browser.click("#sort-file")
    browser.reload
    expect(rows).to eq(%w[lib/door.rb lib/bell.rb])
    browser.press("j")
    expect(subject_shown).to eq("Door#open_to?")
  end

  it "shows the source exactly, highlighted, with markup in it as text" do
    browser.click("#files tbody a")
    browser.evaluate("document.querySelectorAll('.marker').forEach((marker) => marker.remove())")

    expect(browser.texts(".line")).to eq(door.lines(chomp: true))
    expect(browser.text(".comment")).to eq("# #{markup}")
    expect(browser.texts(".method")).to eq(%w[open_to? knock slam])
    expect(browser.text(".string")).to eq(%("😀 #{markup}"))
    expect(browser.evaluate("document.images.length")).to eq(0)
  end

  it "gives a mutant's diff, explanation and tests on a click on its code" do
    browser.click("#findings a")
    expect(browser.text("#detail h2")).to eq("Door#knock")
    browser.click(".line[data-number='4'] .site")

    expect(browser.text(".line[data-number='4'] .site")).to eq(">=").or eq("age >= 18")
    expect(browser.text(".diff .added").strip).to eq(%(["😀 #{markup}", age > 18].last))
    expect(browser.text(".why")).to include("age >= 18 was never reached with both sides equal; seen: 17, 19")
    expect(browser.texts("#detail li")).to eq(["spec/door_spec.rb:5 Door admits #{markup}"])
  end

  it "hides killed mutants until asked, and then shows their failures as text" do
    browser.visit(@page, "file=lib/bell.rb")
    expect(browser.texts(".marker")).to be_empty
    browser.click("#statuses .Killed")
    browser.click(".marker.Killed")

    expect(browser.text(".reason")).to include(markup)
    expect(browser.text("#detail")).to include("Killed byspec/door_spec.rb:7 Door rings")
  end

  it "lists only the files with a mutant that the filters show, and counts what they match" do
    expect([rows, browser.text("#no-files")]).to match([["lib/door.rb"], start_with("1 more file has no mutant")])
    search("bell#ring")
    expect([rows, browser.text("#no-files")]).to eq([[], "No mutant matches the filters."])
    expect(browser.texts("#statuses button")).to eq(["Survived 0", "Not covered 0", "Killed 2"])
    expect(browser.text("#summary")).to include("100.0%Score of the matches", "2 of 10", "The whole run: Failed")

    browser.click("#clear")
    browser.click("#operator option[value=comparison]")
    expect(browser.texts("#files tbody td").values_at(2, 4, 6)).to eq(%w[50.0% 1 1])
    browser.press("j")
    expect(subject_shown).to eq("Door#open_to?")
  end

  it "keeps the search box and the filter the same, and the open mutant, through Esc, Back and a reload" do
    search("nothing#{Browser::ESCAPE}")
    expect([browser.evaluate("search.value"), rows]).to eq(["", ["lib/door.rb"]])
    search("slam")
    browser.click("#files tbody a")
    browser.reload
    expect([browser.evaluate("search.value"), subject_shown]).to eq(["slam", "Door#slam"])
    browser.back
    expect([browser.evaluate("search.value"), browser.text("#summary")]).to match(["slam", including("2 of 10")])
  end

  it "finds an id or a line whatever its verdict, opens the first match, and says when an id is unknown" do
    [@killed, "bell.rb:3"].each do |wanted|
      search(wanted + Browser::ENTER)
      expect(subject_shown).to eq("Bell#ring")
    end
    search("door#{Browser::ENTER}jj")
    search("door.rb#{Browser::ENTER}")
    expect(browser.text(".detail-head")).to include("1 of 5")
    browser.visit(@page, "mutant=0123456789ab")
    expect(browser.text("#missing")).to start_with("This report has no 0123456789ab")
  end

  it "works from the keyboard, and stops at the end" do
    subjects = %w[j j k k].map { |key| browser.press(key).then { subject_shown } }
    expect(subjects).to eq(%w[Door#open_to? Door#knock Door#open_to? Door#open_to?])
    browser.press("j" * 6)
    expect(browser.text(".detail-head")).to include("5 of 5, the last")
    browser.press(Browser::ESCAPE)
    expect(rows).to eq(["lib/door.rb"])
  end

  it "leaves room on a low screen, where the page keys scroll and each mutant starts at its top" do
    browser.resize(640, 400)
    expect(box("header")["height"]).to be < 50
    browser.press(Browser::PAGE_DOWN)
    eventually("the table to scroll") { scrolled("overview").positive? }
    browser.press("j")
    expect(box("#source")["height"]).to be > 300
    expect(browser.evaluate("(detail.scrollTop = 60, detail.scrollTop)")).to be_positive
    browser.press("j")
    expect(scrolled("detail")).to eq(0)
  end

  it "shows names beside survivors on a narrow screen" do
    browser.resize(390, 800)
    expect(browser.texts("#files th")).to eq(%w[File Score Survived])
    expect(box("#files")["right"]).to be <= 390
  end

  it "shows errors, accepted survivors and a sample for what they are" do
    visit_altered do |report, mutants|
      report["mutagen"].merge!("baseline" => "0" * 16)["run"]["sample"] = { size: 10, population: 90, seed: 0 }
      mutants.first.merge!("status" => "RuntimeError", "statusReason" => "no `worker`", "killedBy" => [])
      mutants.select { _1["status"] == "Survived" }.each { _1["mutagen"]["accepted"] = true }
    end
    browser.click("a[href*='bell']")
    expect([browser.text(".badge"), browser.text(".reason code")]).to eq(%w[Error worker])
    expect(browser.text("#file-title")).to include("A sample of its mutants")
    search("knock#{Browser::ENTER}")
    expect(browser.text(".detail-head")).to include("accepted in the baseline")
  end

  it "opens for an interrupted run, and for an empty one" do
    visit_altered { |_, mutants| mutants.each { _1["status"] = "Pending" } }
    expect([browser.text("#summary"), rows.size]).to match([including("n/a", "the run is incomplete"), 2])
    visit_altered { |report| report["files"].clear }
    browser.press("j")
    expect(browser.text("#overview")).to include("no mutants to judge", "No code that the operators edit was selected")
  end

  it "switches between light and dark" do
    expect { browser.press("t") }.to(change { background })
  end

  it "draws only what is near the screen of a file with 50,000 mutants" do
    project = project_with("lib/long.rb" => "f(1 + 2, 3 + 4)\n" * 25_000)
    project.write("listed.json", project.mutagen("list", "--operator", "arithmetic", "--format", "json").stdout)
    browser.visit(page_of(project, "listed.json"))
    browser.press("k")

    expect(browser.text(".detail-head")).to include("50000 of 50000")
    expect(browser.evaluate("document.querySelector('.edited').dataset.number")).to eq("25000")
    browser.evaluate("document.querySelectorAll('.chunk')[120].scrollIntoView()")
    eventually("the lines scrolled to") { browser.texts(".line[data-number='12001'] .marker").size == 2 }
    expect(browser.texts(".line").size).to be < 3000
  end
end
