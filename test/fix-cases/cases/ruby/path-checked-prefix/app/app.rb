require "sinatra"

before { content_type :text }

ROOT = File.expand_path("docs")

get "/document" do
  file = File.expand_path(File.join(ROOT, params[:name]))
  halt 403 unless file.start_with?(ROOT + File::SEPARATOR)
  File.read(file, encoding: "UTF-8")
end
