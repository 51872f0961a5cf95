# frozen_string_literal: true

require "fileutils"
require "json"
require "net/http"
require "tmpdir"

# Headless Chromium, driven through ChromeDriver's WebDriver protocol on the loopback interface.
class Browser
  FLAGS = %w[
    --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --disable-dev-shm-usage --window-size=1280,800
  ].freeze
  ESCAPE = "\uE00C"
  ENTER = "\uE007"
  PAGE_DOWN = "\uE00F"

  def initialize
    @profile = Dir.mktmpdir("mutagen-chromium")
    @driver = IO.popen([executable("chromedriver"), "--port=0"], pgroup: true)
    @port = @driver.each_line.lazy.filter_map { |line| line[/successfully on port (\d+)/, 1] }.first
    raise "chromedriver did not start" unless @port

    @session = "/session/#{post("/session", capabilities: { alwaysMatch: capabilities }).fetch("sessionId")}"
  end

  def close
    request("DELETE", @session)
  ensure
    Process.kill("KILL", -@driver.pid)
    @driver.close
    FileUtils.rm_rf(@profile)
  end

  # By way of a blank page, so that the file loads afresh even when only the fragment differs.
  def visit(path, fragment = "")
    ["about:blank", "file://#{path}##{fragment}"].each { |url| post("#{@session}/url", url: url) }
  end

  def back = post("#{@session}/back")
  def reload = post("#{@session}/refresh")

  # The page's size, which can be less than a window's least.
  def resize(width = 1280, height = 800)
    post("#{@session}/goog/cdp/execute", cmd: "Emulation.setDeviceMetricsOverride",
                                         params: { width: width, height: height, deviceScaleFactor: 0, mobile: false })
  end

  def click(selector)
    element = post("#{@session}/element", using: "css selector", value: selector).values.first
    post("#{@session}/element/#{element}/click")
  end

  def press(keys)
    strokes = keys.chars.flat_map { |key| [{ type: "keyDown", value: key }, { type: "keyUp", value: key }] }
    post("#{@session}/actions", actions: [{ type: "key", id: "keyboard", actions: strokes }])
  end

  # Waits for a frame first, so that the page has reacted to whatever came before.
  def evaluate(expression, *arguments)
    script = "return new Promise(requestAnimationFrame).then(() => #{expression})"
    post("#{@session}/execute/sync", script: script, args: arguments)
  end

  # The text of each visible match.
  def texts(selector)
    evaluate("[...document.querySelectorAll(arguments[0])].filter((it) => it.checkVisibility())" \
             ".map((it) => it.textContent)", selector)
  end

  def text(selector) = texts(selector).join

  # Script errors and blocked requests since the last call.
  def errors = post("#{@session}/se/log", type: "browser").map { |entry| entry.fetch("message") }

  private

  def capabilities
    flags = [*FLAGS, "--user-data-dir=#{@profile}"]
    flags << "--no-sandbox" if Process.euid.zero?
    { "goog:chromeOptions" => { binary: executable("chromium"), args: flags },
      "goog:loggingPrefs" => { browser: "WARNING" } }
  end

  def executable(name)
    paths = ENV.fetch("PATH").split(File::PATH_SEPARATOR).map { |folder| File.join(folder, name) }
    paths.find { |path| File.executable?(path) } or raise "#{name} is not on the PATH; bin/setup installs it"
  end

  def post(path, **body) = request("POST", path, JSON.generate(body))

  def request(verb, path, body = nil)
    http = Net::HTTP.new("127.0.0.1", @port, nil)
    http.read_timeout = 120
    response = http.send_request(verb, path, body, "Content-Type" => "application/json")
    value = JSON.parse(response.body).fetch("value")
    response.is_a?(Net::HTTPSuccess) ? value : raise("#{verb} #{path}: #{value["message"]}")
  end
end
