require "json"
require "sinatra"
require "sqlite3"

DB = SQLite3::Database.new("garden.db")

before { content_type :json }

get "/plants" do
  query = String.new("SELECT name FROM plants WHERE shown = 1")
  query << " AND bed = '#{params[:bed]}'" if params[:bed]
  query << " AND height >= #{params[:min]}" unless params[:min].to_s.empty?
  query << " ORDER BY id"
  DB.execute(query).flatten.to_json
end
