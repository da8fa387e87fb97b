require "sinatra"

before { content_type :text }

get "/document" do
  file = File.expand_path(params[:name], "docs")
  halt 404 unless File.file?(file)
  File.read(file, encoding: "UTF-8")
end
