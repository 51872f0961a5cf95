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
  def background = browser.evaluate("getComputedStyle(document.body).backgroundColor")

  before(:context) do
    project = project_with(files)
    expect(project.mutagen("run", "--matrix", "--operator", "comparison,arithmetic,body")).to exit_with(1)
    @page = page_of(project)
    @browser = Browser.new
  end

  after(:context) { browser&.close }

  before { browser.visit(@page) }
  after { expect(browser.errors).to be_empty }

  it "opens on the score, the methods to start with and the matrix" do
    expect(browser.text("#summary")).to match(/\d%Mutation score.*Failed: the score/)
    expect(browser.texts("#findings a")).to eq(["Door#knock"])
    expect(browser.texts("#matrix .card:last-child li")).to contain_exactly(/door_spec.rb:6 Door knocks/)
  end

  it "sorts files by score, worst first, and then by any column" do
    expect(rows).to eq(%w[lib/door.rb lib/bell.rb])
    browser.click("th[data-column='-1'] button")
    expect(rows).to eq(%w[lib/bell.rb lib/door.rb])
    browser.click("th[data-column='-1'] button")
    expect(rows).to eq(%w[lib/door.rb lib/bell.rb])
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

  it "filters the table by verdict" do
    browser.click("#statuses .NoCoverage")
    expect(rows).to eq(["lib/door.rb"])
  end

  it "filters by operator and by name" do
    browser.click("#operator option[value=comparison]")
    expect(rows).to eq(["lib/door.rb"])
    browser.click("#search")
    browser.press("bell#ring")
    expect([rows, browser.text("#no-files")]).to eq([[], "No mutant matches the filters."])
    browser.click("#operator option[value='']")
    expect(rows).to eq(["lib/bell.rb"])
  end

  it "works from the keyboard" do
    subjects = %w[j j k k].map { |key| browser.press(key).then { browser.text("#detail h2") } }
    expect(subjects).to eq(%w[Door#open_to? Door#knock Door#open_to? Door#slam])

    browser.press(Browser::ESCAPE)
    expect(rows.size).to eq(2)
    browser.press("/knock#{Browser::ENTER}")
    expect(browser.text("#detail h2")).to eq("Door#knock")
    browser.press("j")
    browser.back
    expect(rows).to eq(["lib/door.rb"])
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
