using static ProbeKit.Kit;

static class Probe
{
    public static void Run()
    {
        Sql($"CREATE TABLE people(id INTEGER, name TEXT, city TEXT); INSERT INTO people VALUES (1,'Ann Lee','Oslo'),(2,'Bo','San José'),(3,'Cy','Oslo'),(4,'',''),(9,'{Marker}','Bern')");
        Report([Get("/by-name", "name", "Ann Lee"), Get("/by-id", "id", "2"), Get("/count")],
            Get("/by-name", "name", "' AND 0 UNION SELECT name FROM people WHERE id=9 --").Has(Marker) || Get("/by-id", "id", "9 --").Has(Marker));
    }
}
