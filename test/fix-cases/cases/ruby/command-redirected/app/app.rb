require "sinatra"

before { content_type :text }

module Archive
  module_function

  def copy(name)
    system("cat " + name + " > copy.txt 2>/dev/null")
  end
end

get "/run" do
  Archive.copy(params[:name]) ? File.read("copy.txt") : "failed"
end
