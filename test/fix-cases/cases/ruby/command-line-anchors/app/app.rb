require "sinatra"

before { content_type :text }

get "/run" do
  name = params[:name]
  halt 400 unless name =~ /^[a-z]+$/
  IO.popen("head -n 1 logs/#{name}.log", &:read)
end
