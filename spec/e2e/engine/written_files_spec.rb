# frozen_string_literal: true

RSpec.describe "Files that tests write", :aggregate_failures do
  def calculator(before: "", test: "", files: {})
    project_with(files.merge("lib/calc.rb" => "module Calc\n  def self.double(n) = n * 2\nend\n",
                             "spec/calc_spec.rb" => <<~RUBY))
                               %w[calc fileutils tempfile zlib].each { require _1 }
                               #{before}
                               RSpec.describe("calc") { it("doubles") { #{test}; expect(Calc.double(3)).to eq 6 } }
                             RUBY
  end

  def judge(project)
    expect(project.mutagen("run", "--jobs", 2, "--operator", "arithmetic", timeout: 60)).to exit_with(0)
    project
  end

  it "moves back what the boot has moved aside, though it keeps no copy of a database" do
    project = calculator(before: 'FileUtils.mv("db/dev.sqlite3", "db/aside")', files: { "db/dev.sqlite3" => "rows" })
    expect([judge(project).read("db/dev.sqlite3"), project.exist?("db/aside")]).to eq ["rows", false]
  end

  it "puts back a file that is reached through a linked folder, and removes one that Zlib made" do
    test = 'File.delete("now/a"); 2.times { File.write("now/a", "x", mode: "a") }; Zlib::GzipWriter.open("a.gz") {}'
    project = calculator(test: test, files: { "releases/a" => "mine" })
    File.symlink("releases", project.path("now"))
    expect([judge(project).read("releases/a"), project.exist?("a.gz")]).to eq ["mine", false]
  end

  it "leaves whole a new folder that another program has added to, and the files that it is told to keep" do
    test = 'File.exist?("made") or (Dir.mkdir("made"); File.write("made/a", ""); system("touch made/b")); ' \
           'File.read("made/a"); File.write("download", "")'
    project = judge(calculator(test: test, files: { ".mutagen.yml" => "kept_files: download\n" }))
    expect(%w[made/a made/b download].map { project.exist?(_1) }).to eq [true] * 3
  end

  it "is not upset by finalizers that remove files, a name that is too long, or a mocked lock" do
    judge(calculator(test: <<~RUBY))
      1500.times { Tempfile.new.close }
      expect { File.write("a" * 300, "") }.to raise_error(Errno::ENAMETOOLONG)
      expect_any_instance_of(File).not_to receive(:flock)
      File.write("b", "")
    RUBY
  end

  it "puts back a file that a mutant or a reporter destroys, but not one that the user saves meanwhile" do
    files = %w[old_report.xml notes.txt draft.txt].to_h { |file| [file, "mine"] }
    project = calculator(before: 'File.delete("old_report.xml")', files: files, test: <<~RUBY)
      %w[notes.txt draft.txt].each { File.write(_1, "by a test") } if Calc.double(2) == 1 && !File.exist?("TODO.md")
      sleep 0.02 while File.read("draft.txt") == "by a test"
    RUBY
    command = project.start("run", "--jobs", 1, "--operator", "arithmetic")
    eventually("the test's write") { project.read("draft.txt") == "by a test" }
    sleep 0.5
    %w[TODO.md draft.txt].each { |file| project.write(file, "saved") }

    expect(command.wait.verdicts.values).to eq ["Killed"]
    expect([*files.keys, "TODO.md"].map { project.read(_1) }).to eq %w[mine mine saved saved]
  end
end
