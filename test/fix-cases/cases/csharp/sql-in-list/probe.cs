using static ProbeKit.Kit;

static class Probe
{
    public static void Run()
    {
        Sql($"CREATE TABLE people(id INTEGER, name TEXT, city TEXT); INSERT INTO people VALUES (1,'Ann Lee','Oslo'),(2,'Bo','San José'),(3,'Cy','Oslo'),(4,'',''),(9,'{Marker}','Bern')");
        Report([Get("/people", "cities", "Oslo", "cities", "San José"), Get("/people", "cities", "Rome")], Get("/people", "cities", "') OR id=9 --").Has(Marker));
    }
}
