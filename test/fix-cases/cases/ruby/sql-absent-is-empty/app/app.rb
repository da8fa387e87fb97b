require "json"
require "sinatra"
require "sqlite3"

DB = SQLite3::Database.new("garden.db")

before { content_type :json }

get "/plants" do
  DB.execute("SELECT name FROM plants WHERE shown = 1 AND bed = '#{params[:bed]}'").to_json
end
