"""Looking after the bank: item statistics, reports, regrading and exports."""
