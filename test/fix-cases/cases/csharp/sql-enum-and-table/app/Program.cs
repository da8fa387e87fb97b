using Microsoft.Data.Sqlite;

var app = WebApplication.Create(args);

var columns = new Dictionary<string, string> { ["name"] = "name", ["town"] = "city" };

app.MapGet("/first", (Table table, string field) =>
{
    if (!columns.TryGetValue(field, out var column)) return Results.BadRequest();
    using var connection = new SqliteConnection("Data Source=app.db");
    connection.Open();
    return Results.Json(new SqliteCommand($"SELECT {column} FROM {table} ORDER BY id", connection).ExecuteScalar());
});

app.Run();

enum Table { People }
