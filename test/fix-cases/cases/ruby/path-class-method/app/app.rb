require "sinatra"

before { content_type :text }

class Library
  class << self
    def read(name)
      File.open("#{__dir__}/docs/#{name}", "r:UTF-8") { |file| file.read }
    end
  end
end

get "/document" do
  Library.read(params[:name])
end
